from playwright.sync_api import expect

import judged

LIBRARY = ["Students can borrow up to 10 books for 21 days. Printing is free."]


def test_the_words_at_fault_are_marked_in_the_document_and_on_the_page(page):
    answer = "😀 Printing is free. Students can borrow up to 40 books for 21 days."
    result = judged.run(
        [{"id": "loans", "question": "What can I borrow?", "answer": answer, "contexts": LIBRARY}]
    )
    first, second = result.to_dict()["cases"][0]["scores"]["faithfulness"]["claims"]
    assert first["faulty"] == []
    [blamed] = [answer[span["start"] : span["end"]] for span in second["faulty"]]
    assert blamed in ("40", "up to 40", "up to 40 books")
    page.goto((result.folder / "report.html").resolve().as_uri())
    page.get_by_role("link", name="loans").first.click()
    expect(page.locator("dialog .faulty")).to_have_text(blamed)
