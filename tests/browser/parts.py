"""What the browser tests find and do on several pages."""

from playwright.sync_api import expect

from benchmarks.browser import button, settle


def topic_list(page):
    """The rows of the topics, without those of the documents under none."""
    return page.locator(".rows button:not([data-topic^='-'])")


def topic_row(page, topic):
    return page.locator(f".rows button[data-topic='{topic}']")


def cards(page):
    return page.locator("[class*=st-key-card]")


def shows(page, words):
    expect(page.get_by_text(words).locator("visible=true").first).to_be_visible()


def pick(page, label, *options):
    """Adds `options` to the list that has `label`."""
    box = page.get_by_test_id("stMultiSelect").filter(has=page.get_by_text(label, exact=True))
    settle(page)  # while the page is redrawn, the list can be there twice
    box.scroll_into_view_if_needed()
    for option in options:
        settle(page)  # a scroll or a redrawing would close the list
        box.locator("input").fill(option)
        page.get_by_role("option", name=option).first.click()
    page.keyboard.press("Escape")
    settle(page)


def drop(page, name, content):
    """Gives a file to the page's first uploader."""
    page.locator("input[type=file]").first.set_input_files({"name": name, "mimeType": "", "buffer": content})
    settle(page)


def downloaded(page, control):
    """The path of the file that a button gives. `control` is the button or its name."""
    with page.expect_download() as caught:
        (button(page, control) if isinstance(control, str) else control).click()
    path = caught.value.path()
    return path.rename(path.with_name(f"{path.name}-{caught.value.suggested_filename}"))
