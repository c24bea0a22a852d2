"""Every game with Pgx's interface, for JAX. It needs the extra `jax`."""

from cardenvs.errors import missing_extra

with missing_extra("JAX", "jax"):
    from cardenvs.interfaces.jax.environment import Env, State, make

__all__ = ["Env", "State", "make"]
