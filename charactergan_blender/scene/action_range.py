"""A clip that reaches an end of its action goes on doing so when the action is made longer or shorter."""

from bpy.types import Action, Context, PropertyGroup


def ends_of(action: Action) -> tuple[int, int]:
    first, last = map(round, action.frame_range)
    return first, last


def note_start(clip: PropertyGroup, context: Context | None = None) -> None:
    if clip.action:
        clip.action_start = ends_of(clip.action)[0]


def note_end(clip: PropertyGroup, context: Context | None = None) -> None:
    if clip.action:
        clip.action_end = ends_of(clip.action)[1]


def note_both(clip: PropertyGroup, context: Context | None = None) -> None:
    note_start(clip)
    note_end(clip)


def follow_action(clip: PropertyGroup) -> None:
    """A range that was set inside the action stays. A loop may leave out the key that repeats its first."""
    if not clip.action:
        return
    first, last = ends_of(clip.action)
    if not clip.is_property_set("action_end"):
        if may_be_cut_short(clip):
            return
        note_end(clip)
    if not clip.is_property_set("action_start"):
        note_start(clip)
    if first != clip.action_start and clip.start <= clip.action_start:
        clip.start = first if clip.start == clip.action_start else min(clip.start, first)
    if last != clip.action_end and (spare := clip.action_end - clip.end) <= clip.loop:
        clip.end = last - spare if spare >= 0 else max(clip.end, last)


def may_be_cut_short(clip: PropertyGroup) -> bool:
    """Release 0.2 did not note whether the animator shortened the clip, or lengthened the action."""
    if not clip.action or clip.is_property_set("action_end"):
        return False
    return clip.end < ends_of(clip.action)[1] - clip.loop
