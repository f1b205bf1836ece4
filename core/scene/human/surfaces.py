"""Operations on triangle meshes. A mesh's `values` are its vertices' places, followed by whatever else they carry."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from signstudio.core.scene.avatar import Part
from signstudio.core.scene.mesh import vertex_normals


def compact(faces: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The vertices that some faces use, and the faces numbered among those."""
    used, renumbered = np.unique(faces, return_inverse=True)
    return used, renumbered.reshape(faces.shape)


def edges_of(faces: np.ndarray) -> np.ndarray:
    return np.stack([faces, np.roll(faces, -1, axis=1)], axis=-1).reshape(-1, 2)


def neighbour_means(faces: np.ndarray, count: int) -> sparse.csr_array:
    """The matrix that gives each vertex the mean of its neighbours."""
    start, end = edges_of(faces).T
    links = sparse.csr_array((np.ones(2 * len(start)), (np.r_[start, end], np.r_[end, start])), (count, count))
    return sparse.diags_array(1 / np.maximum(links.sum(axis=1), 1)) @ links


def cut(values: np.ndarray, faces: np.ndarray, field: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What lies where `field` is positive, with a clean edge through the triangles."""
    rows, new_vertices, kept = list(values), dict[frozenset[int], int](), []

    def crossing(a: int, b: int) -> int:
        if (edge := frozenset((a, b))) not in new_vertices:
            new_vertices[edge] = len(rows)
            rows.append(values[a] + (values[b] - values[a]) * field[a] / (field[a] - field[b]))
        return new_vertices[edge]

    for face in faces.tolist():
        corners = []
        for a, b in zip(face, face[1:] + face[:1], strict=True):
            if field[a] > 0:
                corners.append(a)
            if (field[a] > 0) != (field[b] > 0):
                corners.append(crossing(a, b))
        kept += [[corners[0], corners[n], corners[n + 1]] for n in range(1, len(corners) - 1)]
    used, faces = compact(np.array(kept))
    return np.array(rows)[used], faces


def open_edges(faces: np.ndarray) -> np.ndarray:
    """(edges, 2) that belong to one face only."""
    edges = edges_of(faces)
    return edges[~np.isin(edges @ [1 << 32, 1], edges @ [1, 1 << 32])]


def with_morphs(part: Part, moves: dict[str, np.ndarray]) -> Part:
    """The part with these moves of its vertices, and the moves of its normals that go with them."""
    at_rest, morphs = vertex_normals(part.vertices, part.faces), {}
    for name, move in moves.items():
        if move.any():
            bend = vertex_normals(part.vertices + move, part.faces) - at_rest
            morphs[name] = np.hstack([move, bend * move.any(axis=1, keepdims=True)])
    return replace(part, morphs=morphs)
