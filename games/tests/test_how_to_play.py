from games.api.how_to_play import render


def test_markup_stays_text_and_pictures_come_from_the_games_folder():
    html = render(
        "games/pig", "# Aim\n<script>x</script> ![Dice](static/dice.svg) [a](javascript:x)"
    )
    assert "<h3>Aim</h3>" in html
    assert 'src="/static/games/pig/dice.svg"' in html
    assert "<script" not in html
    assert "href" not in html
