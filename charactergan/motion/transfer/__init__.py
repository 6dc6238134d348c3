"""Skeleton-free pose transfer between 3D meshes (Liao et al., ECCV 2022)."""
