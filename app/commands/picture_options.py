"""The options that say how a clip is shown in a picture, a movie or a .glb file."""

from typing import Annotated

from typer import Option

Avatar = Annotated[
    str | None,
    Option(help="Who signs: mannequin, skeleton, human, a human such as human:masculine,deep, or a .glb or .vrm file."),
]
Size = Annotated[
    str | None, Option(help="Of a picture or movie: such as 1280x720, or 480p, 720p, 1080p, portrait or square.")
]
Background = Annotated[str | None, Option(help="A colour such as white or #ccd6e3, or transparent for WebM and PNG.")]
Captions = Annotated[
    str | None, Option(help="text, glosses or none.  [default: text with --avatar or --size, else glosses]")
]
Marks = Annotated[
    bool | None,
    Option("--marks/--no-marks", help="Show violations and filled-in limbs.  [default: not with --avatar or --size]"),
]
