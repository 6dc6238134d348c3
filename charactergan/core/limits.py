"""Sizes past which input is refused, all well above real use."""

MAX_DRAWING_SIDE = 4096
MAX_CANVAS_SIDE = 8192
MAX_COORDINATE = 100_000
MAX_DRAWINGS = 500
MAX_KEYPOINTS = 128
MAX_LAYERS = 16
MAX_FRAMES = 100_000
MAX_COMPARED_FRAMES = 3000  # one page holds them all
MAX_LABEL_FILE_BYTES = 64 << 20
MAX_FPS = 1000
MAX_JOINTS = 2000
MAX_MOTION_FILE_BYTES = 128 << 20
MAX_CHARACTER_PIXELS = 300_000_000  # of all drawings together
MAX_LAYERED_FILE_BYTES = 2 << 30
MAX_ART_LAYERS = 2000  # with their groups, in one layered file
MAX_GROUP_DEPTH = 20  # groups within groups, each of which takes a canvas of memory
MAX_ART_LAYER_PIXELS = 4_000_000_000  # of those layers together
MAX_STACK_BYTES = 4 << 20  # OpenRaster's list of layers
MAX_ATTACHMENTS = 1000
MAX_TURN = 100_000  # degrees
MAX_MESH_VERTICES = 1_000_000
MAX_MESH_TRIANGLES = 2_000_000
MAX_MESH_FILE_BYTES = 256 << 20
MAX_MESH_COORDINATE = 1_000_000
MAX_MESH_FRAMES = 5000
MAX_SMOOTHING = 99  # frames
