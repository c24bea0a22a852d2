"""Any game as an OpenEnv environment, in which a language model plays one seat against agents."""

from functools import partial
from typing import Any
from uuid import uuid4

from cardenvs.engine.answering import ATTEMPTS
from cardenvs.errors import missing_extra
from cardenvs.interfaces.common import forfeit_penalty, needs_reset
from cardenvs.interfaces.gymnasium import SeatEnv
from cardenvs.interfaces.referee import Referee
from cardenvs.support.checks import whole_number

with missing_extra("OpenEnv", "openenv"):
    from openenv.core.client_types import StepResult
    from openenv.core.env_client import EnvClient
    from openenv.core.env_server import Action, Environment, Observation, State, create_fastapi_app
    from openenv.core.env_server.types import EnvironmentMetadata


class CardAction(Action):
    """A model's answer.

    Attributes:
        message: The whole answer, in any form that `Table.read_moves` reads.
        metadata: OpenEnv's field for other data, which is ignored.
    """

    message: str


class CardObservation(Observation):
    """What the model is to read. Its `reward` is all that the seat got since the last step.

    Attributes:
        instructions: Those of the game, for a system message.
        prompt: The seat's `Table.prompt`. After an illegal answer, it begins with the reason.
        legal_moves: Their names, or none once the episode is `done`.
        seat: The model's seat.
        objection: Why the last answer was illegal, or empty text.
        forfeit: Whether illegal answers have ended the episode.
        metadata: OpenEnv's field for other data, which stays empty.
    """

    instructions: str
    prompt: str
    legal_moves: list[str]
    seat: int
    objection: str = ""
    forfeit: bool = False


class CardEnvironment(Environment):
    """One seat of a game, with agents in the others. Neither it nor its state tells a hidden card.

    Args:
        game: The game's name or id.
        opponents: The agents in the other seats, as for Gymnasium's `SeatEnv`.
        seat: The model's seat. `None` draws it anew for each episode.
        attempts: How many answers the model may give for one move. If the last is illegal too,
            the episode ends with the penalty of a forfeit.
        **options: The game's options.

    Raises:
        ValueError: If the game or an agent is unknown, or a value is not among those accepted.
        TypeError: If an option is unknown, or a value has the wrong type.
    """

    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(
        self,
        game: str,
        opponents: Any = "random",
        seat: int | None = None,
        attempts: int = ATTEMPTS,
        **options: Any,
    ) -> None:
        super().__init__()
        self._referee, self._env = Referee(attempts), SeatEnv(game, opponents, seat, **options)
        self._instructions = self._env.game.instructions()
        self._state, self._is_over = State(), True

    @property
    def state(self) -> State:
        """The episode's id and its number of steps."""
        return self._state

    def reset(self, seed: int | None = None, episode_id: str | None = None) -> CardObservation:
        """Begin an episode with this `seed` and `episode_id`, and play on to the model's turn."""
        self._is_over = True
        self._seat = int(self._env.reset(seed=seed)[1]["seat"])
        self._referee.reset()
        self._state = State(episode_id=episode_id or str(uuid4()))
        return self._observation(0)

    def step(self, action: CardAction) -> CardObservation:
        """Play the move that the `action` names, and then the opponents' moves.

        Raises:
            RuntimeError: If no episode is in play.
        """
        if self._is_over:
            raise needs_reset()
        move = self._referee.action(self._env.table, action.message)
        self._state.step_count += 1
        if move is None:
            return self._observation(forfeit_penalty(self._env.game) * self._referee.is_forfeit)
        self._is_over = True  # if an opponent fails, another seat is to act
        return self._observation(self._env.step(move)[1])

    def get_metadata(self) -> EnvironmentMetadata:
        """Return the game's id and what it is about."""
        game = self._env.game
        return EnvironmentMetadata(name=f"cardenvs/{game.id}", description=game.spec.summary)

    def close(self) -> None:
        """Let go of the opponents."""
        self._env.close()

    def _observation(self, reward: float) -> CardObservation:
        table, referee = self._env.table, self._referee
        self._is_over = table.done or referee.is_forfeit
        legal = [] if self._is_over else table.legal_actions()
        return CardObservation(
            instructions=self._instructions,
            prompt=referee.prompt(table, self._seat),
            legal_moves=[table.game.action_names[action] for action in legal],
            seat=self._seat,
            objection=referee.objection,
            forfeit=referee.is_forfeit,
            reward=reward + 0.0,
            done=self._is_over,
        )


class CardClient(EnvClient):
    """OpenEnv's client, with these actions and observations.

    Args:
        base_url: The server's address.
        **settings: Those of OpenEnv's `EnvClient`, such as its timeouts.
    """

    def __init__(self, base_url: str | None = None, **settings: Any) -> None:
        super().__init__(base_url, **settings)

    def _step_payload(self, action: CardAction) -> dict[str, Any]:
        return dict(action.model_dump())

    def _parse_result(self, payload: dict[str, Any]) -> StepResult:
        reward, done = payload["reward"], payload["done"]
        observation = CardObservation(**payload["observation"], reward=reward, done=done)
        return StepResult(observation=observation, reward=reward, done=done)

    def _parse_state(self, payload: dict[str, Any]) -> State:
        return State(**payload)


def create_app(game: str, /, *, sessions: int = 64, **settings: Any) -> Any:
    """Make OpenEnv's server for a game, to be run with uvicorn. Each client gets its own table.

    Args:
        game: The game's name or id.
        sessions: The most clients at one time.
        **settings: `opponents`, `seat`, `attempts` and the game's options, as for
            `CardEnvironment`. No client can change them.

    Returns:
        A FastAPI application, without OpenEnv's web page.

    Raises:
        ValueError: As for `CardEnvironment`, or if `sessions` is below 1.
        TypeError: As for `CardEnvironment`.
    """
    factory, most = (
        partial(CardEnvironment, game, **settings),
        whole_number("sessions", sessions, 1),
    )
    factory().close()  # so that a mistake shows now, and not at the first client
    return create_fastapi_app(factory, CardAction, CardObservation, most)
