"""The paper's generator and discriminators, their inputs and their losses."""
