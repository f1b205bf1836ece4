"""Which formats there are. Their modules are imported only when a file needs them."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType

from signstudio.core.support.errors import InputError

GB = 1 << 30


@dataclass(frozen=True)
class Format:
    name: str
    module_name: str
    extensions: tuple[str, ...]
    max_bytes: int = GB  # to read
    many: bool = False  # one file can be written with many clips
    companions: tuple[str, ...] = ()  # extensions of the files written beside it

    @property
    def module(self) -> ModuleType:
        return import_module(f"signstudio.core.formats.{self.module_name}")


HDF5 = Format("HDF5", "hdf5", (".h5", ".hdf5"), 1024 * GB, many=True)
SKELS = Format("Progressive Transformers", "skels", (".skels",), 32 * GB, True, (".gloss", ".text", ".files"))
POSE = Format("pose-format", "pose", (".pose",), 2 * GB)
OPENPOSE = Format("OpenPose JSON", "openpose", (".json",), GB // 64)
PICTURES = tuple(Format(name, "pictures", (f".{name.lower()}",)) for name in ("MP4", "GIF", "PNG"))

READABLE = (
    HDF5,
    SKELS,
    POSE,
    OPENPOSE,
    Format("NumPy arrays", "arrays", (".npy", ".npz"), 2 * GB),
    Format("SLRTP", "slrtp", (".pt",), 16 * GB),
    Format("glTF", "gltf_reader", (".glb", ".gltf", ".vrma")),
    Format("BVH", "bvh_reader", (".bvh",)),
    Format("Video", "video", (".mp4", ".mov", ".webm", ".m4v", ".mkv", ".avi"), 8 * GB),
)
WRITABLE = (
    HDF5,
    SKELS,
    POSE,
    Format("BVH", "bvh_writer", (".bvh",)),
    Format("glTF", "gltf_writer", (".glb",)),
    Format("ELAN", "elan", (".eaf",)),
    Format("Angles and violations", "angle_table", (".csv",), many=True),
    *PICTURES,
)
CLIP_EXTENSIONS = {extension for each in READABLE if each != OPENPOSE for extension in each.extensions}


def format_of(path: Path, among: tuple[Format, ...]) -> Format:
    for each in among:
        if path.suffix.lower() in each.extensions:
            return each
    known = " ".join(extension for each in among for extension in each.extensions)
    raise InputError(
        f"{'the extension ' + path.suffix if path.suffix else 'a name with no extension'} is none of: {known}"
    )


def is_openpose_folder(path: Path) -> bool:
    return path.is_dir() and any(path.glob("*keypoints.json"))


def is_recording(path: Path) -> bool:
    return not path.name.startswith(".") and (is_openpose_folder(path) or path.suffix.lower() in CLIP_EXTENSIONS)
