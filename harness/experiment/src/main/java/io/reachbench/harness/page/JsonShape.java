package io.reachbench.harness.page;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.reachbench.api.BadInputException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** The type that a part of a JSON document must have, if it is there at all. Unknown fields are let through. */
sealed interface JsonShape {
    JsonShape TEXT = new Scalar("text", JsonNode::isTextual);
    JsonShape FLAG = new Scalar("true or false", JsonNode::isBoolean);
    JsonShape VALUE = new Scalar("a single value", JsonNode::isValueNode);
    JsonShape NUMBER = new Finite();

    /** Returns the node to keep in place of {@code node}, or throws an error that names {@code path}. */
    JsonNode check(JsonNode node, String path);

    static Fields object() {
        return new Fields(Map.of(), List.of());
    }

    private static void expect(boolean met, String what, JsonNode node, String path) {
        if (!met) {
            String found = node.isContainerNode() ? (node.isArray() ? "a list" : "an object") : node.toString();
            throw new BadInputException(
                    path + " should be " + what + ", but is " + found.substring(0, Math.min(found.length(), 40)));
        }
    }

    record Scalar(String what, Predicate<JsonNode> test) implements JsonShape {
        @Override
        public JsonNode check(JsonNode node, String path) {
            expect(node.isNull() || test.test(node), what, node, path);
            return node;
        }
    }

    /** JSON has no word for the result of dividing by zero, so Jackson writes text. It becomes null here. */
    record Finite() implements JsonShape {
        private static final Set<String> UNDEFINED = Set.of("NaN", "Infinity", "-Infinity");

        @Override
        public JsonNode check(JsonNode node, String path) {
            if (node.isNumber() && Double.isFinite(node.doubleValue())) {
                return node;
            }
            expect(node.isNull() || UNDEFINED.contains(node.asText()), "a number", node, path);
            return NullNode.getInstance();
        }
    }

    record ListOf(JsonShape element) implements JsonShape {
        @Override
        public JsonNode check(JsonNode node, String path) {
            expect(node.isNull() || node.isArray(), "a list", node, path);
            if (node instanceof ArrayNode list) {
                for (int i = 0; i < list.size(); i++) {
                    list.set(i, element.check(list.get(i), path + "[" + i + "]"));
                }
            }
            return node;
        }
    }

    record MapOf(JsonShape value) implements JsonShape {
        @Override
        public JsonNode check(JsonNode node, String path) {
            expect(node.isNull() || node.isObject(), "an object", node, path);
            node.properties()
                    .forEach(field -> field.setValue(value.check(field.getValue(), path + "." + field.getKey())));
            return node;
        }
    }

    record Fields(Map<String, JsonShape> shapes, List<String> required) implements JsonShape {
        Fields with(JsonShape shape, String... names) {
            Map<String, JsonShape> more = new LinkedHashMap<>(shapes);
            List.of(names).forEach(name -> more.put(name, shape));
            return new Fields(more, required);
        }

        /** An object with required fields may not be null itself. */
        Fields requiring(String... names) {
            return new Fields(shapes, List.of(names));
        }

        @Override
        public JsonNode check(JsonNode node, String path) {
            expect(node.isObject() || (node.isNull() && required.isEmpty()), "an object", node, path);
            if (node instanceof ObjectNode object) {
                String prefix = path.isEmpty() ? "" : path + ".";
                for (String name : required) {
                    if (!object.hasNonNull(name)) {
                        throw new BadInputException(prefix + name + " is missing");
                    }
                }
                shapes.forEach((name, shape) -> {
                    if (object.has(name)) {
                        object.set(name, shape.check(object.get(name), prefix + name));
                    }
                });
            }
            return node;
        }
    }
}
