"""Pip's colours. Shadows lean towards violet, and each ink is a dark kin of its colour."""

from samples.paper import Paint

SKIN = Paint((255, 196, 196), (140, 52, 88), (0.96, 0.82, 0.88))
GILL = Paint((247, 98, 126), (140, 36, 80), (0.88, 0.76, 0.90))
FIN = Paint((252, 122, 144), (140, 44, 84), (0.95, 0.82, 0.90))
SHIRT = Paint((255, 248, 232), (56, 58, 104), (0.84, 0.83, 0.93))
DUNGAREES = Paint((42, 168, 172), (20, 66, 92), (0.70, 0.78, 0.88))
TURN_UP = Paint((140, 224, 212), (20, 66, 92), (0.74, 0.84, 0.92))
YELLOW = Paint((255, 203, 61), (134, 70, 38), (0.95, 0.80, 0.70))
MOUTH = Paint((128, 34, 70), (104, 30, 66), (0.85, 0.80, 0.90))
STEEL = Paint((226, 238, 248), (56, 58, 104), (0.78, 0.82, 0.92))
STREAK = Paint((190, 232, 250), (96, 150, 204), (1, 1, 1))

STRIPE = (72, 92, 156)
EYE = (52, 28, 62)
IRIS = (112, 72, 134)
BLUSH = (255, 150, 164)
FRECKLE = (240, 150, 166)
PALE = (255, 226, 218)
GLINT = (255, 255, 255)
SHEEN = (255, 240, 176)
SOLE = (204, 112, 50)
FAR = (0.94, 0.85, 0.87)  # multiplies the far limbs' colours
