"""Every GraphQL document that a write sends."""

_MONEY = "fragment Money on MoneyBag { shopMoney { amount } presentmentMoney { amount } }"

_PAYMENT = "fragment Payment on OrderTransaction { kind status manualPaymentGateway amountSet { ...Money } }"

STANDING = f"""
query Standing($id: ID!) {{
  order(id: $id) {{
    id name email cancelledAt currencyCode presentmentCurrencyCode taxesIncluded
    displayFinancialStatus displayFulfillmentStatus
    cancellation {{ staffNote }}
    fulfillments {{ status }}
    totalPriceSet {{ ...Money }}
    totalCapturableSet {{ ...Money }}
    totalOutstandingSet {{ ...Money }}
    transactions {{ ...Payment }}
    refunds {{
      note
      transactions(first: 20) {{ nodes {{ ...Payment }} }}
      refundShippingLines(first: 1) {{ nodes {{ id }} }}
    }}
    lineItems(first: 250) {{
      nodes {{ id currentQuantity refundableQuantity unfulfilledQuantity requiresShipping }}
      pageInfo {{ hasNextPage }}
    }}
  }}
}}
{_PAYMENT}{_MONEY}"""

# Apart from the rest, since an app that may not read addresses can still cancel and refund.
DELIVERY = """
query Delivery($id: ID!) {
  order(id: $id) {
    shippingAddress {
      firstName lastName company address1 address2 zip city province provinceCode countryCodeV2 phone
    }
    shippingLines(first: 1) { nodes { title code source } }
  }
}
"""

CANCEL = """
mutation Cancel($id: ID!, $note: String!) {
  orderCancel(
    orderId: $id, reason: CUSTOMER, restock: true, notifyCustomer: false, staffNote: $note
    refundMethod: {originalPaymentMethodsRefund: true}
  ) {
    jobResult { id }
    orderCancelUserErrors { code message }
  }
}
"""

CANCEL_JOB = """
query CancelJob($id: ID!) {
  node(id: $id) { ... on OrderCancelJobResult { done status errors { message } } }
}
"""

SET_ADDRESS = """
mutation SetAddress($id: ID!, $address: MailingAddressInput!) {
  orderUpdate(input: {id: $id, shippingAddress: $address}) { order { id } userErrors { message } }
}
"""

QUOTE = f"""
query Quote($id: ID!, $lines: [RefundLineItemInput!], $everything: Boolean!) {{
  order(id: $id) {{
    suggestedRefund(refundLineItems: $lines, refundShipping: $everything, suggestFullRefund: $everything) {{
      amountSet {{ ...Money }}
      shipping {{ amountSet {{ ...Money }} taxSet {{ ...Money }} }}
      suggestedTransactions {{
        gateway
        amountSet {{ ...Money }}
        maximumRefundableSet {{ ...Money }}
        parentTransaction {{ id manualPaymentGateway }}
      }}
    }}
  }}
}}
{_MONEY}"""

REFUND = """
mutation Refund($refund: RefundInput!, $key: String!) {
  refundCreate(input: $refund) @idempotent(key: $key) { refund { id } userErrors { message } }
}
"""

# This one and the next need the scope read_products.
LINE_VARIANTS = """
query LineVariants($id: ID!, $key: String!) {
  order(id: $id) {
    metafield(namespace: "comptoir", key: $key) { value }
    lineItems(first: 250) { nodes { id quantity variant { id } } }
  }
}
"""

STOCK = """
query Stock($id: ID!) {
  productVariant(id: $id) { availableForSale inventoryPolicy inventoryQuantity inventoryItem { tracked } }
}
"""

LEAVE_NOTE = """
mutation LeaveNote($id: ID!, $key: String!, $value: String!) {
  metafieldsSet(metafields: [{ownerId: $id, namespace: "comptoir", key: $key, type: "json", value: $value}]) {
    userErrors { message }
  }
}
"""

_DRAFT = f"fragment Draft on CalculatedOrder {{ id totalOutstandingSet {{ ...Money }} }}\n{_MONEY}"

BEGIN_EDIT = f"""
mutation BeginEdit($id: ID!) {{
  orderEditBegin(id: $id) {{ calculatedOrder {{ ...Draft }} userErrors {{ message }} }}
}}
{_DRAFT}"""

SET_QUANTITY = f"""
mutation SetQuantity($id: ID!, $line: ID!, $quantity: Int!) {{
  orderEditSetQuantity(id: $id, lineItemId: $line, quantity: $quantity, restock: true) {{
    calculatedOrder {{ ...Draft }}
    userErrors {{ message }}
  }}
}}
{_DRAFT}"""

ADD_VARIANT = f"""
mutation AddVariant($id: ID!, $variant: ID!, $quantity: Int!) {{
  orderEditAddVariant(id: $id, variantId: $variant, quantity: $quantity, allowDuplicates: true) {{
    calculatedLineItem {{ id originalUnitPriceSet {{ ...Money }} }}
    calculatedOrder {{ ...Draft }}
    userErrors {{ message }}
  }}
}}
{_DRAFT}"""

ADD_DISCOUNT = f"""
mutation AddDiscount($id: ID!, $line: ID!, $discount: OrderEditAppliedDiscountInput!) {{
  orderEditAddLineItemDiscount(id: $id, lineItemId: $line, discount: $discount) {{
    calculatedOrder {{ ...Draft }}
    userErrors {{ message }}
  }}
}}
{_DRAFT}"""

COMMIT_EDIT = """
mutation CommitEdit($id: ID!, $note: String!) {
  orderEditCommit(id: $id, notifyCustomer: false, staffNote: $note) { order { id } userErrors { message } }
}
"""

SOURCES = """
query Sources($filter: String) {
  orders(first: 250, query: $filter, sortKey: CREATED_AT, reverse: true) { nodes { name sourceIdentifier } }
}
"""

CREATE_ORDER = """
mutation CreateOrder($order: OrderCreateOrderInput!) {
  orderCreate(
    order: $order
    options: {inventoryBehaviour: DECREMENT_OBEYING_POLICY, sendReceipt: false, sendFulfillmentReceipt: true}
  ) {
    order { name }
    userErrors { message }
  }
}
"""
