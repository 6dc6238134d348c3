"""The order of the fit: cut each drawing, then fit all together from coarse to fine."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from charactergan.core.cores import in_parallel
from charactergan.core.pace import Pace
from charactergan.puppet.fit.analysis import ROUGH, Analysis
from charactergan.puppet.fit.assembly import assembled, assembled_pixel_art, meshes_around
from charactergan.puppet.fit.clicks import with_clicks_judged
from charactergan.puppet.fit.consensus import averaged, tidied
from charactergan.puppet.fit.joint_fit import Draft, Level
from charactergan.puppet.fit.registration import Fit, remeshed
from charactergan.puppet.fit.residual_fit import fit_residual
from charactergan.puppet.fit.search import reorder
from charactergan.puppet.fit.variants import find_variants
from charactergan.puppet.puppet import Puppet
from charactergan.puppet.residuals import Residuals, residual_margin

STAGE = "Learning the parts"
COARSEST = 40  # texels across the character's size, at least
OPENING = (6, 30), (6, 5), (8, 2)  # rounds and stiffness at the coarsest level, with the searches between
ALIGNING = 6, 10  # likewise, before the pictures are averaged
OPENING_SHARE = 0.35  # of the time
ROUNDS, LAST_ROUNDS = 12, 10
# In character sizes: room around a part for it to grow into, at first, at the coarsest level, and later.
FIRST_MARGIN, OPENING_MARGIN, MARGIN = 0.3, 0.15, 0.06
COARSENESS = 1.6  # of the meshes at the coarsest level


def fit_puppet(analysis: Analysis, pace: Pace, on_rough: Callable[[Callable[[], Puppet]], None]) -> Puppet:
    """`on_rough` is offered puppets that can be posed meanwhile."""
    examples = analysis.examples
    if examples.pixel_art:
        cuts = []
        for drawing in range(len(examples)):
            cuts.append(analysis.pictures(drawing))
            pace.advance(STAGE, 1 / len(examples))
        return assembled_pixel_art(analysis, cuts)
    variants, first = find_variants(analysis), analysis.pictures(analysis.bind)
    pictures = [first[part] for part in variants.parts]
    meshes = meshes_around(analysis, pictures, variants.parts, FIRST_MARGIN * examples.size, COARSENESS)
    unbent, unturned = np.zeros_like(meshes.skin.rest), np.zeros(len(analysis.anatomy.ends.keypoints))
    fits = [Fit(points, points, unturned, unbent) for points in examples.points]
    draft = Draft(
        analysis, variants, analysis.completer(analysis.bind), [], meshes, pictures, fits, analysis.order
    )
    if len(examples) > 1:
        draft = _fitted_together(draft, pace, lambda rough: on_rough(lambda: _assembled(rough)))
    puppet = _assembled(draft)
    like, exact = zip(
        *in_parallel(partial(fit_residual, puppet, examples), range(len(examples))), strict=True
    )
    return replace(puppet, residuals=Residuals(np.array(like), np.array(exact)))


def _fitted_together(draft: Draft, pace: Pace, on_rough: Callable[[Draft], None]) -> Draft:
    analysis, size = draft.analysis, draft.analysis.examples.size
    on_rough(draft)
    owners = in_parallel(
        lambda drawing: analysis.fine_owners(drawing, ROUGH).astype(np.int8), range(len(draft.fits))
    )
    coarsest, *finer = (2**power for power in range(max(int(np.log2(size / COARSEST)), 0), -1, -1))
    # Onto the bind drawing's own parts first, or the pictures would settle in the mean of all poses.
    level = Level(replace(draft, owners=owners), coarsest)
    level.fit(pace.steps(STAGE, ALIGNING[0], 0.02), ALIGNING[1], paints=False)
    draft = averaged(level)
    for stretch, (rounds, stiffness) in enumerate(OPENING):
        level = Level(_remeshed(draft, OPENING_MARGIN * size, COARSENESS) if stretch else draft, coarsest)
        if stretch:
            reorder(level)
        level.fit(pace.steps(STAGE, rounds, OPENING_SHARE / len(OPENING)), stiffness)
        draft = tidied(level, level.exposure())
    costs = {step: 1 + (size / step / 100) ** 2 for step in finer or [1]}
    for step, cost in costs.items():
        level = Level(_remeshed(draft, MARGIN * size + 2), step)
        level.fit(
            pace.steps(
                STAGE,
                ROUNDS if step > 1 else LAST_ROUNDS,
                (0.98 - OPENING_SHARE) * cost / sum(costs.values()),
            )
        )
        draft = tidied(level, level.exposure())
    return draft


def _remeshed(draft: Draft, margin: float, coarseness: float = 1) -> Draft:
    meshes = meshes_around(draft.analysis, draft.pictures, draft.variants.parts, margin, coarseness)
    return replace(draft, meshes=meshes, fits=remeshed(draft.fits, draft.meshes, meshes))


def _assembled(draft: Draft) -> Puppet:
    done = _remeshed(draft, residual_margin(draft.analysis.examples.size))
    fits = with_clicks_judged(done.fits, done.meshes, done.analysis.bind) if len(done.fits) > 1 else done.fits
    return assembled(done.analysis, done.variants, done.meshes, done.pictures, fits, done.order)
