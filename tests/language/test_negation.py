import pytest

from psyloom.language import word_network

# Each text, the words that it negates, and words that it must leave plain.
CASES = {
    "en": [
        ("I am not happy.", "happy", ""),
        ("I am not happy but calm.", "happy", "calm"),
        ("I am not worthwhile.", "worthwhile", ""),
        ("I am not happy or calm.", "happy calm", ""),
        ("I am not sad.", "sad", ""),
        ("I do not sleep.", "sleep", ""),
        ("I feel no joy.", "joy", "feel"),
        ("I couldn't seem to experience any positive feeling at all.", "positive feeling", "experience"),
        ("Not all dogs bark.", "", "dog bark"),
        ("I don’t sleep", "sleep", ""),
        ("I DO NOT SLEEP", "sleep", ""),
        ("I am neither happy nor calm.", "happy calm", ""),
        ("I am not sad, tired or lonely.", "sad tired lonely", ""),
        ("I do not eat and I sleep badly.", "eat", "sleep"),
        ("I no longer enjoy my hobbies.", "enjoy", "hobby"),
        ("I can't stop crying.", "stop", "cry"),
        ("I don't think I am attractive.", "attractive", "think"),
        ("Nobody understands me.", "understand", ""),
        ("I feel nothing.", "feel", ""),
        ("I act without thinking.", "think", "act"),
        ("I am unable to relax.", "relax", "unable"),
        ("I rarely get irritated.", "irritated", ""),
        ("I am not in control.", "control", ""),
        ("It is not wise to tell secrets.", "wise", "tell secret"),
        ("I not only sleep but also dream.", "", "sleep dream"),
        ("Say whether or not you voted.", "", "say vote"),
        ("I am never without hope.", "", "hope"),
        ("I could not be happier.", "", "happy"),
        ("No, I am happy.", "", "happy"),
    ],
    "de": [
        ("Ich bin nicht glücklich, aber ruhig.", "glücklich", "ruhig"),
        ("Ich bin weder glücklich noch ruhig.", "glücklich ruhig", ""),
        ("Ich kann nicht schlafen.", "schlafen", ""),
        ("Ich fühle keine Freude.", "Freude", "fühlen"),
        ("Ich habe ohne Grund Angst.", "Grund", "Angst"),
        ("Nicht alle Hunde bellen.", "", "Hund"),
    ],
    "es": [
        ("No estoy feliz pero tranquilo.", "feliz", "tranquilo"),
        ("No estoy feliz ni tranquilo.", "feliz tranquilo", ""),
        ("No puedo dormir.", "dormir", ""),
        ("No siento ninguna alegría.", "alegría", "sentir"),
        ("No todos los perros ladran.", "", "perro"),
    ],
    "it": [
        ("Non sono felice ma calmo.", "felice", "calmo"),
        ("Non riesco a dormire.", "dormire", ""),
        ("Non mi sento mai triste.", "triste", "sentire"),
        ("Ho paura senza motivo.", "motivo", "paura"),
        ("Non tutti i cani abbaiano.", "", "cane"),
    ],
}


@pytest.mark.parametrize(
    ("language", "text", "negated", "plain"), [(code, *case) for code in CASES for case in CASES[code]]
)
def test_scope(language, text, negated, plain):
    network = word_network({"item": text}, language=language)
    words = network.words
    assert set(words.index[words["negated"]]) == {
        f"{network.language.not_word} {word}" for word in negated.split()
    }
    assert set(plain.split()) <= set(words.index)


def test_a_negated_word_is_its_own_node_with_the_opposite_valence():
    words = word_network({"a": "I am happy.", "b": "I am not happy.", "c": "I am not sad."}).words
    assert set(words.index) == {"I", "happy", "not happy", "not sad"}
    assert (
        words.at["not happy", "valence"] == -words.at["happy", "valence"] < 0 < words.at["not sad", "valence"]
    )
    assert words.at["not happy", "stem"] != words.at["happy", "stem"]
