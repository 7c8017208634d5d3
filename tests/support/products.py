"""A catalogue for tests, saved as a file or a shop would save it."""

from datetime import timedelta

from django.utils import timezone

from orders.actions.products import ProductRecord, VariantRecord, save_products
from orders.models import Product

OWN_FILE = """\
product_id,title,sku,options,price,currency,stock,url
1,Linen shirt,LS-S,Size: S; Colour: Blue,59.00,EUR,4,https://shop.example/shirt
1,Linen shirt,LS-M,Size: M; Colour: Blue,59.00,EUR,0,https://shop.example/shirt
2,Stoneware vase,VA,,34.50,EUR,,https://shop.example/vase
"""
SHOPIFY_FILE = """\
Handle,Title,Body (HTML),Type,Tags,Published,Option1 Name,Option1 Value,Option2 Name,Option2 Value,\
Variant SKU,Variant Inventory Tracker,Variant Inventory Qty,Variant Price,Image Src,Status
linen-shirt,Linen shirt,"<p>Light,
cool</p>",Shirts,"summer, men",TRUE,Size,S,Colour,Blue,LS-S,shopify,4,59.00,https://cdn.example/1.jpg,active
linen-shirt,,,,,,,M,,Blue,'LS-M,shopify,-1,59.00,,
linen-shirt,,,,,,,L,,Blue,,shopify,2,64.00,,
linen-shirt,,,,,,,,,,,,,,https://cdn.example/2.jpg,
vase,Stoneware vase,,,,TRUE,Title,Default Title,,,VA,,0,34.50,,active
lamp,Secret lamp,,,,TRUE,Title,Default Title,,,DR,shopify,9,10.00,,draft
"""
WOOCOMMERCE_FILE = """\
ID,Type,SKU,Name,Published,"Date sale price ends","In stock?",Stock,"Sale price","Regular price",\
Categories,Parent,"Attribute 1 name","Attribute 1 value(s)"
11,variation,PU-S,"Jumper - S",1,,1,5,"29,90","39,90",,PU,Size,S
10,variable,PU,Jumper,1,,1,1,,,"Clothes > Knitwear",,Size,"S, M, L"
12,variation,,"Jumper - M",1,"2020-01-31 23:59:59",1,,"29,90","39,90",,PU,Size,M
13,variation,PU-L,"Jumper - L",1,,backorder,'-2,,"39,90",,PU,Size,L
20,variable,,Boots,1,,1,,,,Shoes,,Size,38
21,variation,,"Boots - 38",1,,1,,,89,,id:20,Size,38
30,"simple, virtual",MUG,"Mug &amp; saucer",1,,1,,,12,Kitchen,,,
31,simple,DR,Draft,'-1,,1,7,,5,,,,
32,grouped,SET,Set,1,,1,,,,,,,
33,variation,LOST,"Lost - S",1,,1,3,,5,,id:99,Size,S
"""


def variant(sku, options="", price_cents=4000, stock=5, **fields):
    fields = {"currency": "EUR", "url": f"https://shop.example/p/{sku.lower()}", **fields}
    return VariantRecord(sku, price_cents, options=options, stock=stock, **fields)


def add_product(title, *variants, key=None, source="shop", tags=None, days_ago=0, is_synced=False):
    record = ProductRecord(key or title, title, variants or [variant(title.upper().replace(" ", "-"))], tags)
    as_of = timezone.now() - timedelta(days=days_ago)
    save_products([record], source=source, as_of=as_of, is_synced=is_synced)
    return Product.objects.get(source=source, key=record.key)
