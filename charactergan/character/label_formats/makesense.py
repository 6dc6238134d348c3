"""makesense.ai's points, `label,x,y,file,width,height`: our own rows, with the picture's size after them."""

import re
from pathlib import Path

from charactergan.character.label_formats.label_file import LabelFile
from charactergan.character.poses_file import read_marks
from charactergan.character.problems import Problems

SIGNATURE = re.compile(rb'\.(png|jpe?g|webp|gif|bmp|tiff?)[ "]*[,;\t|][ "]*\d', re.IGNORECASE)


def read(path: Path, problems: Problems) -> LabelFile:
    return LabelFile(tuple(read_marks(path, problems)))
