"""A character in a scene: its plane, and the model that draws it."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path, PureWindowsPath

import bpy
from bpy.types import Context, Depsgraph, Object, Scene

from charactergan.errors import CharacterGANError
from charactergan.model.info import ModelInfo, read_info
from charactergan.model.versions import kept_with, model_of
from charactergan.rendering.frame import RenderSettings
from charactergan.training.settings import finished_name
from server_bridge.until_changed import until_changed

from ..locations import SAMPLE_MODEL
from .paths import absolute, relative
from .properties import BARE_STATE, FORMAT_VERSION, CharacterSettings, Look, SwitchLook
from .renaming import follow_renamed_keypoints

_info_of = until_changed(read_info, 32)


@dataclass(frozen=True)
class Character:
    """Undo invalidates this, as it does the object: keep `uid` and use `find_character`."""

    plane: Object

    @property
    def uid(self) -> int:
        return self.plane.session_uid

    @property
    def name(self) -> str:
        return self.plane.name

    @property
    def settings(self) -> CharacterSettings:
        return self.plane.charactergan

    @property
    def looks_owner(self) -> Object:
        """The object whose keyframes hold the states, layers and mirroring."""
        return self.settings.armature or self.plane

    @property
    def model(self) -> Path:
        """Once baked, it stays with its version when the model is trained on, by whatever program."""
        settings = self.settings
        path = _found(settings.model, settings.model_last_seen)
        if settings.bake.image and settings.fingerprint:
            with suppress(CharacterGANError, OSError):  # `info` says what is wrong
                if _info_of(path).fingerprint != settings.fingerprint:
                    return kept_with(path, settings.fingerprint) or path
        return path

    @property
    def is_behind(self) -> bool:
        """It is drawn by an earlier version than the one in the model's own file."""
        version = self.model
        with suppress(CharacterGANError, OSError):
            return _info_of(model_of(version)).fingerprint != _info_of(version).fingerprint
        return False

    @property
    def info(self) -> ModelInfo:
        if self.settings.version > FORMAT_VERSION:
            raise CharacterGANError(f"{self.name} was saved by a newer CharacterGAN. Update the add-on")
        return model_info(self.model)

    @property
    def render_settings(self) -> RenderSettings:
        settings = self.settings
        return RenderSettings(fix=settings.fix, refine=settings.refine, share=round(settings.share, 3))

    def use_model(self, path: Path) -> None:
        """Keyframes are kept: states go by their names, and keypoints by their names or their places."""
        settings = self.settings
        settings.bake.fingerprint = settings.bake.fingerprint or settings.fingerprint
        settings.fingerprint = model_info(path).fingerprint
        self.remember_model(path, bpy.data.filepath)
        self.learn_looks()
        self.plane.update_tag(refresh={"OBJECT"})

    def remember_model(self, path: Path, blend: str) -> None:
        self.settings.model, self.settings.model_last_seen = relative(path, blend), str(path)

    def learn_looks(self) -> None:
        """Add the keypoints, switches and states that the model has gained, and follow its layers."""
        follow_renamed_keypoints(self.plane, self.info)
        skeleton, owner = self.info.skeleton, self.looks_owner.charactergan
        looks = owner.looks
        for label, layer, drawn in zip(skeleton.keypoints, skeleton.layers, skeleton.states, strict=True):
            if label not in looks:
                look = looks.add()
                look.name, look.layer = label, str(layer)
            if (look := looks[label]).usual_layer != layer:
                if look.layer == str(look.usual_layer):  # the animator has not chosen another
                    look.layer = str(layer)
                look.usual_layer = layer
            _learn_states(look, drawn)
        self._unlock_older_empties()
        for switch in skeleton.switches:
            if switch.name not in owner.switches:
                owner.switches.add().name = switch.name
            _learn_states(owner.switches[switch.name], ("", *switch.states))

    def _unlock_older_empties(self) -> None:
        """Before 0.3 they could not be turned or scaled."""
        for empty in () if self.settings.root else filter(None, (k.empty for k in self.settings.keypoints)):
            if all(empty.lock_rotation) and all(empty.lock_scale):
                empty.lock_rotation, empty.lock_scale = (True, False, True), (False, True, False)


def _learn_states(look: Look | SwitchLook, states: Iterable[str]) -> None:
    known = look.states.splitlines()
    if new := [state or BARE_STATE for state in states if (state or BARE_STATE) not in known]:
        look.states = "\n".join(known + new)


def _found(*paths: str) -> Path:
    """An early model gives way to the finished one, even if the .blend was saved during training."""
    for path in chain(paths, map(finished_name, paths)):
        if (place := absolute(path)).is_file():
            return place
    # The add-on's folder is elsewhere on another computer, and in another version of Blender.
    is_sample = any(PureWindowsPath(path).parts[-3:] == SAMPLE_MODEL.parts[-3:] for path in paths)
    return SAMPLE_MODEL if is_sample else absolute(paths[0])


def model_info(path: Path) -> ModelInfo:
    if not path.is_file():
        raise CharacterGANError(f"There is no model at {path}")
    return _info_of(path)


def characters_among(objects: Iterable[Object]) -> list[Character]:
    """Linked characters are left to their own file: they show its bake."""
    return [
        Character(found)
        for found in objects
        if found.type == "MESH"
        and found.is_property_set("charactergan")
        and found.charactergan.version
        and not found.data.library
    ]


def all_characters(scene: Scene) -> list[Character]:
    return characters_among(scene.objects)


def shown_characters(scene: Scene, depsgraph: Depsgraph) -> list[Character]:
    """Also those of a background scene, and those that a collection instance or geometry nodes bring in."""
    own, every = all_characters(scene), characters_among(bpy.data.objects)
    return own + [c for c in every if c not in own and c.plane.evaluated_get(depsgraph).is_evaluated]


def find_character(uid: int) -> Character:
    for character in characters_among(bpy.data.objects):
        if character.uid == uid:
            return character
    raise CharacterGANError("The character was removed in the meantime")


def selected_character(context: Context) -> Character | None:
    """The one that the active object is part of, or the only one."""
    characters, active = all_characters(context.scene), context.view_layer.objects.active
    for character in characters if active else ():
        parts = (keypoint.target for keypoint in character.settings.keypoints)
        if character.plane in (active, active.parent) or active in parts:
            return character
    return characters[0] if len(characters) == 1 else None


def active_character(context: Context, name: str = "") -> Character:
    characters = {character.name: character for character in all_characters(context.scene)}
    if not characters:
        raise CharacterGANError("There is no character in this scene. Add one first")
    if character := characters.get(name) if name else selected_character(context):
        return character
    lacking = f"No character is called {name}. " if name else ""
    raise CharacterGANError(f"{lacking}Select one of the characters: {', '.join(characters)}")
