"""Every GraphQL document that is sent. The page sizes keep each under Shopify's 1,000 points."""

API_VERSION = "2026-10"

_LINES = """
fragment Amount on MoneyBag { shopMoney { amount } }

fragment Lines on LineItemConnection {
  nodes {
    name sku quantity refundableQuantity taxable
    originalUnitPriceSet { ...Amount }
    totalDiscountSet { ...Amount }
  }
  pageInfo { hasNextPage endCursor }
}
"""

_FIGURES = """
fragment Figures on Order {
  legacyResourceId name email createdAt updatedAt cancelledAt currencyCode
  displayFinancialStatus displayFulfillmentStatus
  billingAddress { name }
  shippingAddress { name }
  subtotalPriceSet { ...Amount }
  totalDiscountsSet { ...Amount }
  totalShippingPriceSet { ...Amount }
  totalTaxSet { ...Amount }
  totalTipReceivedSet { ...Amount }
  originalTotalDutiesSet { ...Amount }
  originalTotalAdditionalFeesSet { ...Amount }
  totalPriceSet { ...Amount }
  currentTotalPriceSet { ...Amount }
  totalRefundedSet { ...Amount }
  taxLines { ratePercentage }
  fulfillments { status deliveredAt trackingInfo { number } }
}
"""

SHOP = """
query Shop {
  shop { currencyCode }
  currentAppInstallation { accessScopes { handle } }
}
"""

CHANGED_ORDERS = f"""
query ChangedOrders($filter: String, $after: String) {{
  orders(first: 10, after: $after, query: $filter, sortKey: UPDATED_AT) {{
    nodes {{ ...Figures lineItems(first: 10) {{ ...Lines }} }}
    pageInfo {{ hasNextPage endCursor }}
  }}
}}
{_FIGURES}{_LINES}"""

CHANGED_ORDER_IDS = """
query ChangedOrderIds($filter: String, $after: String) {
  orders(first: 10, after: $after, query: $filter, sortKey: UPDATED_AT) {
    nodes { legacyResourceId }
    pageInfo { hasNextPage endCursor }
  }
}
"""

ORDER = f"""
query Order($id: ID!, $after: String) {{
  order(id: $id) {{ ...Figures lineItems(first: 100, after: $after) {{ ...Lines }} }}
}}
{_FIGURES}{_LINES}"""

ORDER_NUMBERS = """
query OrderNumbers($filter: String!, $after: String) {
  orders(first: 250, after: $after, query: $filter, sortKey: CREATED_AT, reverse: true) {
    nodes { legacyResourceId name email }
    pageInfo { hasNextPage endCursor }
  }
}
"""

CUSTOMER = """
query Customer($email: String!) {
  customerByIdentifier(identifier: {emailAddress: $email}) { id }
}
"""

CODE = """
query Code($code: String!) {
  codeDiscountNodeByCode(code: $code) {
    codeDiscount {
      __typename
      ... on DiscountCodeBasic {
        usageLimit endsAt
        context { __typename ... on DiscountCustomers { customers { id } } }
        customerGets {
          items { __typename }
          value { __typename ... on DiscountAmount { appliesOnEachItem amount { amount currencyCode } } }
        }
      }
    }
  }
}
"""

CREATE_CODE = """
mutation CreateCode($discount: DiscountCodeBasicInput!) {
  discountCodeBasicCreate(basicCodeDiscount: $discount) {
    codeDiscountNode { id }
    userErrors { code message }
  }
}
"""
