"""The settings of an OpenAI-compatible endpoint, as a suite gives them."""

from typing import Annotated, Any

from pydantic import Field, field_validator

from judged.config.validation import Strict, Text

Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Count = Annotated[int, Field(gt=0)]
Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False)]

_NOT_EXTRA = ("model", "messages", "stream", "n", "max_tokens", "max_completion_tokens")


class Price(Strict):
    """US dollars for a million tokens."""

    input: Dollars
    output: Dollars = 0


class Pace(Strict):
    """How hard a server is pressed."""

    timeout_s: Positive = 300
    """The deadline of one request, from connecting to the last byte."""
    concurrency: Count = 16
    """The most requests at a time. Fewer are sent while the server is overloaded."""
    requests_per_minute: Positive | None = None
    retries: Annotated[int, Field(ge=0)] | None = None
    """Retries of one request. By default 7 for an overloaded server, 3 for a fault and 1 for a time-out."""


class Endpoint(Pace):
    base_url: str | None = None
    """Such as http://localhost:11434/v1. By default OPENAI_BASE_URL, or else OpenAI."""
    api_key_env: str | None = None
    """The environment variable that holds the key. OPENAI_API_KEY goes only to the default endpoint."""
    api_version: Text | None = None
    """For Azure OpenAI's dated API, where the model is the name of the deployment."""
    headers: dict[str, Text] = Field(default_factory=dict)
    """Sent with every request. ${NAME} is filled in from the environment."""
    tokens_per_minute: Positive | None = None
    system_prefix: str = ""
    """The first line of the system message, such as /no_think."""
    extra_body: dict[str, Any] = Field(default_factory=dict)
    """Further fields of each request, such as reasoning_effort."""
    temperature: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None
    """By default 0 for a judge, and the server's own for a target."""
    max_tokens: Count | None = None
    """The longest reply, thinking included."""
    context_tokens: Annotated[int, Field(ge=1024)] | None = None
    """The model's window. A judge splits what would not fit into it across requests."""
    price: Price | None = None
    """In place of the published price."""
    embedding_model: str = "text-embedding-3-small"
    """For the ragas metrics that need embeddings."""
    embedding_price: Price | None = None

    @field_validator("extra_body")
    @classmethod
    def _leave_the_request_alone(cls, fields: dict[str, Any]) -> dict[str, Any]:
        for name in _NOT_EXTRA:
            if name in fields:
                remedy = "give max_tokens beside extra_body" if "tokens" in name else "remove it"
                raise ValueError(f"'{name}' cannot be set here: {remedy}")
        return fields
