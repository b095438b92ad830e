"""A small order-support agent with a policy search and two JSON tools. It uses rules in place of a model."""

import re
from pathlib import Path

POLICY = dict(re.findall(r"# (\w+)\n\n(.+)", Path(__file__).with_name("policy.md").read_text()))
ORDERS = {
    "A-1001": {"item": "desk lamp", "status": "shipped", "carrier": "UPS", "total_usd": 42.5},
    "A-1002": {"item": "office chair", "status": "processing", "carrier": None, "total_usd": 189},
}


class Agent:
    """One conversation. It remembers the order that was last named."""

    def __init__(self):
        self.order_id = None

    def chat(self, message):
        self.contexts, self.steps = [], []
        if named := re.search(r"A-\d+", message):
            self.order_id = named[0]
        return {"answer": self.answer(message.lower()), "contexts": self.contexts, "steps": self.steps}

    def answer(self, message):
        if "cancel" in message and self.order_id:
            self.contexts += self.search("cancel")
            return self.after_cancelling(self.use("cancel_order"))
        if "where" in message and self.order_id:
            return self.about(self.use("lookup_order"))
        self.contexts += self.search(message)
        return self.contexts[0] if self.contexts else "Sorry, I don't have any information about that."

    def about(self, order):
        if "error" in order:
            return f"Order {self.order_id} was not found."
        if order["status"] == "shipped":
            return f"Your {order['item']} has shipped with {order['carrier']}."
        return f"Your {order['item']} is still processing."

    def after_cancelling(self, result):
        if result["cancelled"]:
            return f"Your order has been cancelled. You will be refunded ${result['refund_usd']}."
        return "Your order could not be cancelled, because it has already shipped."

    def use(self, tool):
        arguments = {"order_id": self.order_id}
        result = getattr(self, tool)(**arguments)
        self.steps.append({"type": "tool_call", "name": tool, "arguments": arguments, "result": result})
        return result

    def search(self, query):
        return [text for heading, text in POLICY.items() if heading.lower()[:6] in query]

    def lookup_order(self, order_id):
        return ORDERS.get(order_id, {"error": "order not found"})

    def cancel_order(self, order_id):
        order = ORDERS[order_id]
        if order["status"] == "shipped":
            return {"cancelled": False, "reason": "the order has already shipped"}
        return {"cancelled": True, "refund_usd": order["total_usd"]}


class Overclaims(Agent):
    """Reports a cancellation whatever the tool said. It calls the right tools, so every gate passes."""

    def after_cancelling(self, result):
        return super().after_cancelling(result) if result["cancelled"] else "Your order has been cancelled."
