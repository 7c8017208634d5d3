"""Every GraphQL document that is sent. The page sizes keep each under Shopify's 1,000 points."""

API_VERSION = "2026-10"

_AMOUNT = "fragment Amount on MoneyBag { shopMoney { amount } }"

_PARCEL = """
fragment Parcel on Fulfillment {
  status displayStatus requiresShipping createdAt deliveredAt estimatedDeliveryAt
  trackingInfo { number company url }
  events(first: 1, sortKey: HAPPENED_AT, reverse: true) {
    nodes { status happenedAt message estimatedDeliveryAt }
  }
}
"""

# Shopify answers null for these, with an error, to an app that may not read addresses or products.
OPTIONAL_FIELDS = (
    "company",
    "address1",
    "address2",
    "zip",
    "city",
    "provinceCode",
    "countryCodeV2",
    "shippingAddress",
    "variant",
)

_ORDER_PARTS = """
fragment Figures on Order {
  legacyResourceId name email createdAt updatedAt cancelledAt currencyCode presentmentCurrencyCode
  displayFinancialStatus displayFulfillmentStatus returnStatus taxesIncluded dutiesIncluded discountCodes
  billingAddress { name }
  shippingAddress { name company address1 address2 zip city provinceCode countryCodeV2 }
  totalTaxSet { ...Amount }
  totalTipReceivedSet { ...Amount }
  originalTotalDutiesSet { ...Amount }
  originalTotalAdditionalFeesSet { ...Amount }
  totalPriceSet { ...Amount }
  currentTotalPriceSet { ...Amount }
  totalOutstandingSet { ...Amount }
  totalRefundedSet { ...Amount }
  transactions { kind status gateway amountSet { ...Amount } }
  fulfillments { ...Parcel }
  refunds { id }
}

fragment Lines on LineItemConnection {
  nodes {
    id name variantTitle sku isGiftCard quantity currentQuantity refundableQuantity unfulfilledQuantity
    lineItemGroup { id }
    variant { legacyResourceId }
    originalUnitPriceSet { ...Amount }
    taxLines { ratePercentage priceSet { ...Amount } }
    discountAllocations {
      allocatedAmountSet { ...Amount }
      discountApplication { __typename ... on DiscountCodeApplication { code } }
    }
  }
  pageInfo { hasNextPage endCursor }
}

fragment Carriage on ShippingLineConnection {
  nodes { title discountedPriceSet { ...Amount } taxLines { priceSet { ...Amount } } }
  pageInfo { hasNextPage }
}
"""

SHOP = """
query Shop {
  shop { currencyCode }
  currentAppInstallation { accessScopes { handle } }
}
"""

LATEST_ORDERS = """
query LatestOrders {
  orders(first: 10, sortKey: CREATED_AT, reverse: true) {
    nodes { email billingAddress { name } shippingAddress { name } }
  }
}
"""

CHANGED_ORDERS = f"""
query ChangedOrders($filter: String, $after: String) {{
  orders(first: 10, after: $after, query: $filter, sortKey: UPDATED_AT) {{
    nodes {{ ...Figures lineItems(first: 5) {{ ...Lines }} shippingLines(first: 1) {{ ...Carriage }} }}
    pageInfo {{ hasNextPage endCursor }}
  }}
}}
{_ORDER_PARTS}{_PARCEL}{_AMOUNT}"""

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
  order(id: $id) {{
    ...Figures
    lineItems(first: 70, after: $after) {{ ...Lines }}
    shippingLines(first: 20) {{ ...Carriage }}
  }}
}}
{_ORDER_PARTS}{_PARCEL}{_AMOUNT}"""

REFUNDS = f"""
query Refunds($id: ID!) {{
  order(id: $id) {{
    updatedAt
    refunds {{
      totalRefundedSet {{ ...Amount }}
      transactions(first: 10) {{
        nodes {{ kind status amountSet {{ ...Amount }} }}
        pageInfo {{ hasNextPage }}
      }}
      refundLineItems(first: 100) {{
        nodes {{ quantity lineItem {{ id }} subtotalSet {{ ...Amount }} totalTaxSet {{ ...Amount }} }}
        pageInfo {{ hasNextPage }}
      }}
      refundShippingLines(first: 10) {{
        nodes {{ subtotalAmountSet {{ ...Amount }} taxAmountSet {{ ...Amount }} }}
        pageInfo {{ hasNextPage }}
      }}
    }}
    fulfillments {{
      ...Parcel
      fulfillmentLineItems(first: 100) {{ nodes {{ quantity lineItem {{ id }} }} }}
    }}
  }}
}}
{_PARCEL}{_AMOUNT}"""

# The only one that needs the scope read_returns.
RETURNS = """
query Returns($id: ID!) {
  order(id: $id) {
    updatedAt
    returns(first: 10) {
      nodes {
        status
        returnLineItems(first: 25) {
          nodes {
            __typename quantity refundedQuantity
            ... on ReturnLineItem { fulfillmentLineItem { lineItem { id } } }
          }
          pageInfo { hasNextPage }
        }
      }
      pageInfo { hasNextPage }
    }
  }
}
"""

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
