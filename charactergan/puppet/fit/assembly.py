"""From parts' pictures and meshes, which know only the drawn poses, to a puppet, which can take any."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from charactergan.character.character import ArtLayer
from charactergan.core.alpha import with_colours_continued
from charactergan.core.canvas import reframed
from charactergan.core.plane import Complex, Indices
from charactergan.core.pose import state_numbers
from charactergan.puppet.fit.analysis import Analysis
from charactergan.puppet.fit.meshing import Meshes, cell_side, grid_around, joined_skin
from charactergan.puppet.fit.registration import Fit
from charactergan.puppet.fit.variants import Variants
from charactergan.puppet.layout import Layout
from charactergan.puppet.looks import Looks
from charactergan.puppet.order import Order
from charactergan.puppet.pixel_art import ENLARGEMENT, enlarged
from charactergan.puppet.puppet import Puppet
from charactergan.puppet.regression import fit_regression, hops_to_segments, plain_regression
from charactergan.puppet.residuals import Residuals

Look = tuple[Indices, Complex, int]  # triangles, texels and tile


def meshes_around(
    analysis: Analysis,
    pictures: Sequence[ArtLayer],
    tile_parts: Indices,
    margin: float,
    coarseness: float = 1,
) -> Meshes:
    anatomy, grids = analysis.anatomy, []
    for index in range(len(anatomy.parts)):
        own = [picture for picture, part in zip(pictures, tile_parts, strict=True) if part == index]
        grids.append(grid_around(anatomy, index, own, margin, round(coarseness * cell_side(anatomy, index))))
    return Meshes(anatomy, grids)


def assembled(
    analysis: Analysis,
    variants: Variants,
    meshes: Meshes,
    pictures: list[ArtLayer],
    fits: list[Fit],
    order: Order,
) -> Puppet:
    """With no residuals yet."""
    layout = Layout.of([meshes.grids[part].box for part in variants.parts])
    pairs = [(segment, tile) for row in variants.drawn for segment, tile in enumerate(row)]
    numbers = {pair: number for number, pair in enumerate(dict.fromkeys(pairs))}
    looks = []
    for segment, tile in numbers:
        triangles = meshes.triangles[meshes.segments == segment]
        looks.append((triangles, meshes.skin.rest[triangles] + layout.shifts[tile], tile))
    drawn = np.reshape([numbers[pair] for pair in pairs], variants.drawn.shape)
    puppet = _puppet(analysis, layout, pictures, looks, drawn, meshes, order)
    if len(fits) == 1:
        return puppet

    offsets, turns = np.array([fit.offsets for fit in fits]), np.array([fit.turns for fit in fits])
    skin, anatomy = meshes.skin, analysis.anatomy
    # The regression is chosen by how well it tells the shapes that the offsets and turns make together.
    shapes = np.array(
        [
            replace(skin, rest=skin.rest + o).with_ends(anatomy.ends, t).rest
            for o, t in zip(offsets, turns, strict=True)
        ]
    )
    shapes -= shapes.mean(0)
    own = [shapes[:, np.unique(meshes.triangles[meshes.segments == s])] for s in range(len(anatomy.segments))]
    products = np.array([(each @ each.conj().T).real for each in own])
    regression = fit_regression(
        anatomy.segments, np.array([fit.points for fit in fits]), puppet.regression.hops, products
    )
    return replace(puppet, regression=regression, offsets=(offsets * 32).round() / 32, end_turns=turns)


def assembled_pixel_art(analysis: Analysis, cuts: list[list[ArtLayer]]) -> Puppet:
    """Each drawing keeps its pictures [drawing][part] on meshes of its own, so that no pixel is resampled."""
    anatomy, parts = analysis.anatomy, np.arange(len(analysis.anatomy.parts))
    each_meshes, skins = [], []
    for points, pictures in zip(analysis.examples.points, cuts, strict=True):
        meshes = meshes_around(replace(analysis, anatomy=replace(anatomy, bind=points)), pictures, parts, 1)
        zoom = anatomy.segments.zoom(points)
        turn, shift = meshes.skin.blended(anatomy.handles.motions(points, zoom), zoom)
        each_meshes.append(meshes)
        skins.append(replace(meshes.skin, rest=(meshes.skin.rest - shift) / turn))
    layout = Layout.of([grid.box for meshes in each_meshes for grid in meshes.grids])
    looks, first = [], 0
    for drawing, meshes in enumerate(each_meshes):
        for segment, part in enumerate(anatomy.segments.part):
            triangles, tile = meshes.triangles[meshes.segments == segment], drawing * len(parts) + part
            looks.append(
                (triangles + first, (meshes.skin.rest[triangles] + layout.shifts[tile]) * ENLARGEMENT, tile)
            )
        first += len(meshes.skin.rest)
    drawn = np.arange(len(looks)).reshape(len(cuts), -1)
    pictures = [picture for row in cuts for picture in row]
    puppet = _puppet(analysis, layout, pictures, looks, drawn, each_meshes[0], analysis.order)
    return replace(
        puppet,
        skin=joined_skin(skins),
        offsets=np.zeros((0, first), complex),
        atlas=(atlas := enlarged(puppet.atlas)),
        residuals=Residuals.none(atlas),
        tiles=puppet.tiles * ENLARGEMENT,
        filter="nearest",
    )


def _puppet(
    analysis: Analysis,
    layout: Layout,
    pictures: list[ArtLayer],
    looks: list[Look],
    drawn: Indices,
    meshes: Meshes,
    order: Order,
) -> Puppet:
    anatomy, examples = analysis.anatomy, analysis.examples
    framed = [
        ArtLayer("", box, with_colours_continued(reframed(picture.pixels, picture.box, box)))
        for picture, box in zip(pictures, layout.boxes, strict=True)
    ]
    triangles, texels, tiles = zip(*looks, strict=True)
    states = np.array([state_numbers(examples.skeleton, pose) for pose in examples.poses])
    starts = np.cumsum([0, *map(len, triangles)])
    return Puppet(
        skeleton=examples.skeleton,
        clicks=examples.points,
        regression=plain_regression(
            anatomy.segments, examples.points, hops_to_segments(examples.skeleton, anatomy.segments)
        ),
        handles=anatomy.handles,
        ends=anatomy.ends,
        skin=meshes.skin,
        offsets=np.zeros((0, len(meshes.skin.rest)), complex),
        end_turns=np.zeros((0, len(anatomy.ends.keypoints))),
        looks=Looks(
            np.vstack(triangles),
            np.vstack(texels),
            starts,
            np.array(tiles),
            drawn,
            anatomy.switches,
            states,
            examples.turned,
        ),
        order=order,
        atlas=(atlas := layout.packed(framed)),
        tiles=np.array([(place.left, place.top, place.width, place.height) for place in layout.places]),
        residuals=Residuals.none(atlas),
        filter="cubic",
        opacity=examples.opacity,
        part_names=tuple(part.name for part in anatomy.parts),
    )
