"""What people call the columns of a table of recordings. Of several names for one column, the first here wins."""

EXACT_PATH = "signstudio_path"  # a column for our own copy of a clip, where `path` is a .pose file for other programs
COLUMNS = {
    **dict.fromkeys(("file", "filename", "file_name", "file_path", "video", "clip", "name", "id"), "path"),
    **dict.fromkeys(("sentence_name", "video_id"), "path"),
    **dict.fromkeys(("gloss", "orth", "label", "sign"), "glosses"),
    **dict.fromkeys(("sentence", "translation"), "text"),
    **dict.fromkeys(("signer", "speaker", "signer_id", "participant_id"), "group"),
    "word": "words",
    "sign_language": "signed_language",
}
