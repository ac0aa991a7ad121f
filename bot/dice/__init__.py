"""Dice notation: text to tree, tree to rolled dice, dice to text; and exact odds."""
