"""The moves that each kind of character has."""

from charactergan.core.names import folded
from charactergan.errors import CharacterGANError
from charactergan.motion.anatomy.limbs import Kind
from charactergan.motion.presets.figure import KINDS
from charactergan.motion.presets.library import biped_front, biped_side, bird, quadruped, soft_body
from charactergan.motion.presets.move import Move

MOVES: dict[Kind, dict[str, Move]] = {
    "biped_side": biped_side.MOVES,
    "biped_front": biped_front.MOVES,
    "quadruped": quadruped.MOVES,
    "bird": bird.MOVES,
    "soft_body": soft_body.MOVES,
}
# What a game asks of every character, and the move that does for it where a kind has none of that name.
STAND_INS = {"swing": "attack", "walk": "hop", "run": "hop", "jump": "hop", "death": "splat", "gallop": "run"}


def move_called(name: str, kind: Kind) -> Move:
    moves = MOVES[kind]
    if move := moves.get(folded(name)) or moves.get(STAND_INS.get(folded(name), "")):
        return move
    raise CharacterGANError(
        f'There is no move "{name}" for {KINDS[kind]}, which this character is taken for. '
        f"The choices are {', '.join(moves)}."
    )
