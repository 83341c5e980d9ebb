"""List prices on one fixed day, from the genai-prices package, so that a lesson's sums hold."""

from datetime import UTC, datetime
from typing import NamedTuple

from goldfish.errors import GoldfishError

PRICE_DATE = datetime(2026, 12, 25, tzinfo=UTC)
_SAMPLE = 1_000  # few enough tokens to stay in the first tier of a tiered price


class Price(NamedTuple):
    """US dollars for a million tokens."""

    input: float
    cached_input: float
    output: float


def price_of(model: str) -> Price:
    from genai_prices import Usage, calc_price

    def per_million(usage: Usage) -> float:
        try:
            price = calc_price(usage, model, genai_request_timestamp=PRICE_DATE).total_price
        except LookupError:
            raise GoldfishError(
                f"No price is known for {model!r}. Use a cloud model's name without its "
                'provider, such as "claude-sonnet-5-5".'
            ) from None
        return float(price * 1_000_000 / _SAMPLE)

    return Price(
        per_million(Usage(input_tokens=_SAMPLE)),
        per_million(Usage(input_tokens=_SAMPLE, cache_read_tokens=_SAMPLE)),
        per_million(Usage(output_tokens=_SAMPLE)),
    )
