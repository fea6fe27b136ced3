//! Guesses an automaton from a small table, and proves the automaton for piles of every size.
