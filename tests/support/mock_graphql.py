"""Runs and prices a GraphQL document without a schema, over dictionaries and functions."""

from functools import cache

from graphql import FieldNode, FragmentDefinitionNode, FragmentSpreadNode, parse, value_from_ast_untyped

_parse = cache(parse)


class Operation:
    def __init__(self, document, variables):
        definitions = _parse(document).definitions
        self._fragments = {d.name.value: d for d in definitions if isinstance(d, FragmentDefinitionNode)}
        (self._operation,) = (d for d in definitions if not isinstance(d, FragmentDefinitionNode))
        self.name = self._operation.name.value
        self._variables = {d.variable.name.value: None for d in self._operation.variable_definitions or ()}
        self._variables |= variables

    def run(self, root):
        return self._select(root, self._operation)

    def cost(self):
        """By Shopify's published rules: an object is 1, a connection 2 and its size, a mutation 10."""
        extra = 10 if self._operation.operation.value == "mutation" else 0
        return extra + sum(map(self._cost, self._fields(self._operation)))

    def _cost(self, field, size=1):
        if not field.selection_set or field.name.value == "pageInfo":
            return 0
        if first := self._arguments(field).get("first"):
            return 2 + sum(self._cost(child, first) for child in self._fields(field))
        return size * (1 + sum(map(self._cost, self._fields(field))))

    def _select(self, value, node):
        if isinstance(value, list):
            return [self._select(each, node) for each in value]
        if value is None or not node.selection_set:
            return value
        selected = {}
        for field in self._fields(node, value.get("__typename")):
            found = value[field.name.value]
            selected[field.name.value] = self._select(
                found(**self._arguments(field)) if callable(found) else found, field
            )
        return selected

    def _fields(self, node, type_name=None):
        for part in node.selection_set.selections:
            if isinstance(part, FieldNode):
                yield part
            elif isinstance(part, FragmentSpreadNode):
                yield from self._fields(self._fragments[part.name.value], type_name)
            elif type_name in (None, part.type_condition.name.value):
                yield from self._fields(part, type_name)

    def _arguments(self, field):
        given = field.arguments or ()
        return {each.name.value: value_from_ast_untyped(each.value, self._variables) for each in given}
