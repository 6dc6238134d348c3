"""From nothing to a trained character: set up, import, skeleton, label, train, and fix a frame."""

from . import fixing, folder, importing, training, training_panel, versions
from .easel import easel
from .labelling import fields, label_operators, panels, skeleton_operators
from .setting_up import set_up

MODULES = (
    folder,
    set_up,
    importing,
    fields,
    skeleton_operators,
    label_operators,
    easel,
    panels,
    training,
    training_panel,
    fixing,
    versions,
)
