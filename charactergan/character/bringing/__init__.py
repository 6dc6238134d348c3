"""The steps of an import: reading the sources, knowing a drawing again, and writing it."""
