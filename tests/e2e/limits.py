"""What Discord would refuse but the simulator lets through. Checked after every test."""

from tests.e2e.messages import walk


def message_payloads(requests):
    for request in requests:
        body = request.json
        if request.path.endswith("/callback"):
            body = body.get("data")
        if isinstance(body, dict) and (body.get("content") or body.get("components")):
            yield request, body


def check_requests(requests):
    for _, body in message_payloads(requests):
        parts = list(walk(body.get("components") or []))
        ids = [part["custom_id"] for part in parts if "custom_id" in part]
        alts = [item["description"] for part in parts for item in part.get("items", [])]
        assert len(parts) <= 40
        assert len(body.get("content") or "") <= 2000
        assert sum(len(part.get("content", "").encode("utf-16-le")) // 2 for part in parts) <= 4000
        assert all(part["content"] for part in parts if part["type"] == 10)
        assert all(part.get("required") is False for part in parts if part.get("min_values") == 0)
        assert len(ids) == len(set(ids))
        assert all(len(custom_id) <= 100 for custom_id in ids)
        assert all(0 < len(alt) <= 1024 for alt in alts)
        # A form has a title, and can mention nobody.
        assert "title" in body or body["allowed_mentions"]["parse"] == []
        options = [option for part in parts for option in part.get("options", ())]
        for each in parts + options:
            assert len(each.get("label") or "") <= (80 if each.get("type") == 2 else 100)
            assert len(each.get("description") or "") <= 100
            assert len(each.get("placeholder") or "") <= 150
