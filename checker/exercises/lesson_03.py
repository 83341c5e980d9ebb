"""Lesson 03, A turn function: one turn done right, and the usual ways to do it wrong."""

from checker.exercises.lesson_03_calls import safe_turn, stream_turn
from checker.exercises.lesson_03_lists import ask, interview
from checker.exercises.lesson_03_turn import teal, turn

EXERCISES = [teal, turn, interview, ask, safe_turn, stream_turn]
