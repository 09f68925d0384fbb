"""How factors and communities are called, the same in every figure, table and sentence."""

import pandas as pd

from psyloom.prose import shortened


def labels(prefix: str, table: pd.DataFrame, width: int = 40) -> dict[int, str]:
    """'F1 Stress', or with its top words where it has no name."""
    names = table["name"].fillna(table["top_words"]).fillna("")
    return {number: shortened(f"{prefix}{number} {name}".strip(), width) for number, name in names.items()}


def labels_with_words(prefix: str, table: pd.DataFrame) -> dict[int, str]:
    """'C2 Breathing (breath, rapid, chest)'. A suggested name is never shown without the words behind it."""
    shown = labels(prefix, table, 60)
    for number, row in table.iterrows():
        if pd.notna(row["name"]) and pd.notna(row["top_words"]):
            shown[number] += f" ({row['top_words']})"
    return shown
