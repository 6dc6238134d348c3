"""CharacterGAN in Blender. Torch never enters this process: the engine runs in a worker.

Blender imports this package under another name, so its modules import each other relatively.
"""

import bpy

from . import upgrading  # noqa: F401

# isort: split
from . import authoring, engine, hitboxes, moves, preferences, steps
from .animate import operators, panels, subpanels
from .attaching import operators as attaching_operators
from .attaching import panel as attaching_panel
from .baking import operators as baking_operators
from .baking import panels as baking_panels
from .baking import saving
from .capture import keyframing, transferring
from .capture import options as capture_options
from .capture import panel as capture_panel
from .follow_through import operators as follow_operators
from .follow_through import options as follow_options
from .follow_through import panel as follow_panel
from .parts import operators as parts_operators
from .parts import panel as parts_panel
from .parts import view as parts_view
from .posing import drag
from .posing import operators as posing_operators
from .preview import final_render, library, overlay, watch
from .scene import properties
from .speech import keyframing as speech_keyframing
from .speech import options as speech_options
from .speech import panel as speech_panel
from .ui import opening, tasks

# Each has `CLASSES` to register, or `register` and `unregister` of its own, or both.
MODULES = (
    preferences,
    engine,
    tasks,
    opening,
    steps,
    properties,
    capture_options,
    operators,
    posing_operators,
    drag,
    baking_operators,
    keyframing,
    panels,
    subpanels,
    attaching_operators,
    attaching_panel,
    capture_panel,
    transferring,
    follow_options,
    follow_operators,
    follow_panel,
    speech_options,
    speech_keyframing,
    speech_panel,
    baking_panels,
    library,
    overlay,
    watch,
    final_render,
    saving,
    *moves.MODULES,
    *hitboxes.MODULES,
    *authoring.MODULES,
    parts_view,
    parts_operators,
    parts_panel,
)


def register() -> None:
    for module in MODULES:
        for cls in getattr(module, "CLASSES", ()):
            bpy.utils.register_class(cls)
        if hasattr(module, "register"):
            module.register()


def unregister() -> None:
    for module in reversed(MODULES):
        if hasattr(module, "unregister"):
            module.unregister()
        for cls in reversed(getattr(module, "CLASSES", ())):
            bpy.utils.unregister_class(cls)
