def in_playback(played):
    return []
