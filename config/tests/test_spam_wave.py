"""The walk-through of docs/moderation.md, in a browser."""

from playwright.sync_api import expect

from config.tests.browser import press, screen

PASSWORD = "a long moderator phrase"
WAVE = f"""
from django.contrib.auth.models import Group
from accounts.models import Report, User
mod = User(username="mod", is_staff=True)
mod.set_password("{PASSWORD}")
mod.save()
mod.groups.add(Group.objects.get(name="Moderators"))
User.objects.create(username="spam-hunter", is_staff=True)
ana, ben, sly = (User.objects.create(username=name) for name in ("ana", "ben", "sly"))
spam = [User.objects.create(username=f"spam{{number:02}}") for number in range(30)]
for reporter, user in [(ana, sly), (ben, sly), *((ana, user) for user in spam[:3])]:
    Report.objects.create(reporter=reporter, user=user, reason="Sells watches")
"""


def choose_for_all(page, action):
    page.locator("#action-toggle").check()
    page.locator("select[name=action]").select_option(label=action)
    page.locator("button[name=index]").click()


def test_a_moderator_deals_with_a_spam_wave(site, browser):
    url = site.serve().url
    filled = site.run("shell", "-c", WAVE)
    assert filled.returncode == 0, filled.stderr
    page = browser.person(url)
    page.goto("/admin/accounts/user/?q=spam")
    page.get_by_label("Username").fill("mod")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Log in")

    choose_for_all(page, "Ban")
    expect(page.locator(".act h2")).to_have_text(["To do: 30", "To skip: 1"])
    page.get_by_label("Reason").fill("Spam wave")
    screen(page, "wave-confirm")
    press(page, "Ban")
    expect(page.locator(".act h2")).to_have_text(["Done: 30", "Skipped: 1"])
    expect(page.get_by_text("spam-hunter: Only a superuser may act on staff.")).to_be_visible()
    screen(page, "wave-done")
    page.get_by_role("link", name="spam07").click()
    expect(page.locator(".barred")).to_contain_text("Ban: They are already banned")
    screen(page, "wave-user")
    page.get_by_role("link", name="History").click()
    expect(page.get_by_text("Ban. Reason: Spam wave")).to_be_visible()

    page.goto("/admin/accounts/report/")
    page.get_by_role("link", name="Report on sly").first.click()
    page.get_by_role("link", name="Resolve", exact=True).click()
    page.get_by_label("Reason").fill("The same wave")
    page.get_by_label("Ban the user too").check()
    page.get_by_label("Resolve the other reports").check()
    screen(page, "wave-resolve")
    press(page, "Resolve")
    expect(page.locator(".act h2")).to_have_text(["Done: 2"])

    page.goto("/admin/accounts/report/?status__exact=open")
    choose_for_all(page, "Resolve")
    page.get_by_label("Reason").fill("Banned")
    press(page, "Resolve")
    expect(page.locator(".act h2")).to_have_text(["Done: 3"])
    page.get_by_role("link", name="Go back").click()
    expect(page.locator(".paginator")).to_contain_text("0 reports")
    page.goto("/admin/accounts/user/?is_active__exact=0")
    expect(page.locator(".paginator")).to_contain_text("31 users")
