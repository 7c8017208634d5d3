"""The tables of products that can be read, and the headers of their columns."""

from orders.imports.layouts import Layout

SHOPIFY_OPTIONS, WOOCOMMERCE_ATTRIBUTES = range(1, 4), range(1, 21)

SPREADSHEET = Layout(
    name="products",
    headers={
        "product_id": "id produit|identifiant produit|identifiant du produit|id du produit"
        "|parent id|handle|id|identifiant",
        "title": "product name|product title|nom du produit|titre|désignation|libellé"
        "|name|nom|product|produit",
        "sku": "variant sku|ugs|référence|réf|référence produit|référence article|code article|product code",
        "options": "variant|variante|déclinaison|attributes|attributs",
        "size": "taille|pointure",
        "colour": "color|couleur|coloris",
        "price": "price incl tax|prix TTC|prix de vente TTC|prix de vente|unit price"
        "|prix unitaire|prix|tarif",
        "currency": "currency code|devise|monnaie",
        "stock": "stock quantity|quantité en stock|stock disponible|inventory|quantity|qty|quantité|qté",
        "url": "link|lien|product url|url du produit|lien du produit",
        "type": "product type|type de produit|category|categories|catégorie|catégories",
        "tags": "étiquettes|mots-clés|keywords",
        "brand": "marque|vendor",
    },
    required=("title", "price"),
)

SHOPIFY = Layout(
    name="shopify_products",
    signs=("Handle|Variant Price", "Handle|Option1 Value", "Handle|Variant SKU", "URL handle"),
    headers={
        "product_id": "Handle|URL handle",
        "title": "",
        "sku": "Variant SKU",
        "price": "Variant Price",
        "stock": "Variant Inventory Qty|Inventory quantity",
        "tracker": "Variant Inventory Tracker|Inventory tracker",
        "published": "Published on online store",
        "status": "",
        "type": "",
        "category": "Product Category",
        "tags": "",
        "brand": "Vendor",
        **{f"option{place}_{part}": "" for place in SHOPIFY_OPTIONS for part in ("name", "value")},
    },
    required=("product_id", "title", "price"),
)

WOOCOMMERCE = Layout(
    name="woocommerce_products",
    signs=("Type|Regular price", "Type|Tarif régulier", "Type|Prix régulier"),
    headers={
        "id": "",
        "type": "",
        "sku": "UGS",
        "title": "Name|Nom",
        "published": "Publié",
        "visibility": "Visibility in catalog|Visibility in catalogue|Visibilité dans le catalogue",
        "price": "Regular price|Tarif régulier|Prix régulier",
        "sale_price": "Tarif promo|Prix promo",
        "sale_starts": "Date sale price starts|Date de début de promo",
        "sale_ends": "Date sale price ends|Date de fin de promo",
        "in_stock": "En stock",
        "stock": "",
        "parent": "",
        "category": "Categories|Catégories",
        "tags": "Étiquettes",
        "brand": "Brands|Marques",
        **{f"attribute_{place}_name": f"Nom de l'attribut {place}" for place in WOOCOMMERCE_ATTRIBUTES},
        **{
            f"attribute_{place}_values": f"Valeur(s) de l'attribut {place}"
            for place in WOOCOMMERCE_ATTRIBUTES
        },
    },
    required=("type", "title", "price"),
)

LAYOUTS = (SHOPIFY, WOOCOMMERCE, SPREADSHEET)
USUAL_COLUMNS = ("product_id", "title", "sku", "options", "price", "currency", "stock", "url")
