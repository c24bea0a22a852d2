"""Agents and advice that play rounds out in worlds that a seat cannot tell from the true one."""
