from datetime import timedelta

import time_machine
from django.utils import timezone

from core.db.prepared import Probe
from core.outbound.models import Delivery


def test_a_probe_asks_by_the_present_time_and_keeps_its_other_terms(db):
    soon = timezone.now() + timedelta(hours=1)
    mail, push = (Probe(Delivery.objects.filter(channel=c), "due_at") for c in ("mail", "push"))
    Delivery.objects.create(channel="mail", due_at=soon)
    assert (mail(), push()) == (False, False)
    with time_machine.travel(soon):
        assert (mail(), push()) == (True, False)
