"""PMD: the mean distance of a result's vertices from the true ones, in hundredths of the height at rest.

Every character is the target of every other, at the middle frame of each of its clips. The truth is the
target's own animation, with all of its joints. The source takes that frame's rotations from rest, and the
hips' travel in proportion to its own hip height. Nothing is centred or aligned afterwards.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import permutations

import numpy as np
import torch

from charactergan.core.plane import Floats
from charactergan.motion.transfer.figure import figure_of
from charactergan.motion.transfer.mesh import Mesh, Recording, record, sample_surface
from charactergan.motion.transfer.model import PoseTransfer, copied
from charactergan.motion.transfer.rigged import TransferSettings, skinned
from charactergan.motion.transfer.rigid import articulated
from charactergan.motion.transfer.skin import carried, welded
from charactergan.motion.transfer.transferring import TARGET_POINTS, transfer
from pretraining.transfer.examples import Example
from pretraining.transfer.gltf import Skinned

SETTINGS = TransferSettings(smoothing=1)  # the frames are not in a row


def pmd(
    model: PoseTransfer, characters: Sequence[tuple[Skinned, Example]], report: Callable[[float], None]
) -> dict[str, float]:
    """The mean over all pairs and frames, for our result and for each way to compare it with."""
    pairs = list(permutations(characters, 2))
    distances = defaultdict(list)
    for done, ((_, source), (character, target)) in enumerate(pairs):
        report(done / len(pairs))
        rest, recording = target.mesh.vertices, record(source.mesh, _source_frames(source, target))
        truths = [skinned(rest, character.weights, clip[len(clip) // 2]) for clip in character.clips.values()]
        for way, (weights, frames) in _ways(model, recording, target.mesh).items():
            for transforms, truth in zip(frames, truths, strict=True):
                misses = np.linalg.norm(skinned(rest, weights, transforms) - truth, axis=1)
                distances[way].append(100 * misses.mean() / np.ptp(rest[:, 1]))
    return {way: float(np.mean(values)) for way, values in distances.items()}


def _source_frames(source: Example, target: Example) -> Iterator[Floats]:
    for clip, turns in target.turns.items():
        middle = len(turns) // 2
        hips = source.joints[0] + source.hip_height * target.travel[clip][middle]
        bones = articulated(*(torch.tensor(a[None]).float() for a in (source.joints, turns[middle], hips)))
        yield skinned(source.mesh.vertices, source.weights, bones[0].numpy())


def _ways(model: PoseTransfer, recording: Recording, mesh: Mesh) -> dict[str, tuple[Floats, Floats]]:
    """Each way's weights and transforms."""
    rigged, count = transfer(model, recording, mesh, SETTINGS), len(recording.frames)
    source = figure_of(model, recording.name, recording.rest, SETTINGS)
    target = figure_of(model, mesh.name, sample_surface(mesh, TARGET_POINTS).cloud(mesh.vertices), SETTINGS)
    theirs, ours = source.parts.repeated(count), target.parts.repeated(count)
    moves, surface = model(theirs, source.space.inwards(recording.frames), ours), welded(mesh, target)
    weights = carried(surface.cloud, target, target.parts.weights[0].numpy())[surface.places]
    outwards = target.space.transforms_outwards
    return {
        "Result": (rigged.weights, rigged.transforms),
        "Parts not joined into bones": (weights, outwards(moves.target.numpy())),
        "Transforms copied": (weights, outwards(copied(moves.source, theirs, ours).numpy())),
        "Target at rest": (rigged.weights, np.broadcast_to(np.eye(3, 4), rigged.transforms.shape)),
    }
