package io.reachbench.harness.results;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.reachbench.text.Secrets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Applies {@link Secrets} to a tree of results. */
final class SecretFields {
    private static final Set<String> ARGUMENTS = Set.of("command", "jvmOptions");

    /** The fields that may quote a driver or a server. */
    private static final Set<String> SENTENCES = Set.of("error", "errors", "warnings", "losses", "failureCauses");

    private final Secrets secrets;

    // The runs of a file have mostly the same properties, and it is slow to search one for secrets.
    private final Set<Map.Entry<String, JsonNode>> learnt = new HashSet<>();
    private final Map<Map.Entry<String, JsonNode>, JsonNode> maskedTexts = new HashMap<>();

    private SecretFields(Secrets secrets) {
        this.secrets = secrets;
    }

    /** Masks in place, and returns the tree. {@code known} has secrets that the tree itself may not name. */
    static <T extends JsonNode> T mask(T tree, Secrets known) {
        SecretFields fields = new SecretFields(known);
        fields.learn("", tree);
        fields.mask("", tree);
        return tree;
    }

    private void learn(String name, JsonNode node) {
        if (node.isTextual() && ARGUMENTS.contains(name)) {
            secrets.learnArgument(node.asText());
        } else if (node.isArray()) {
            node.forEach(element -> learn(name, element));
        } else if (name.equals("properties")) {
            node.propertyStream()
                    .filter(learnt::add)
                    .forEach(field ->
                            secrets.learn(field.getKey(), field.getValue().asText()));
        } else {
            node.properties().forEach(field -> learn(field.getKey(), field.getValue()));
        }
    }

    private JsonNode mask(String name, JsonNode node) {
        if (node instanceof ArrayNode list) {
            for (int i = 0; i < list.size(); i++) {
                list.set(i, mask(name, list.get(i)));
            }
        } else if (node instanceof ObjectNode counts && SENTENCES.contains(name)) {
            Map<String, JsonNode> masked = new LinkedHashMap<>();
            counts.properties()
                    .forEach(count -> masked.merge(
                            secrets.maskMessage(count.getKey()),
                            count.getValue(),
                            (some, more) -> LongNode.valueOf(some.asLong() + more.asLong())));
            counts.removeAll().setAll(masked);
        } else if (node.isObject()) {
            node.properties().forEach(field -> field.setValue(mask(field.getKey(), field.getValue())));
        } else if (node.isTextual() && !name.equals("intervalLog")) {
            return maskedTexts.computeIfAbsent(
                    Map.entry(name, node), field -> TextNode.valueOf(maskText(name, node.asText())));
        }
        return node;
    }

    private String maskText(String name, String text) {
        if (ARGUMENTS.contains(name)) {
            return Secrets.maskArgument(text);
        }
        return SENTENCES.contains(name) ? secrets.maskMessage(text) : Secrets.maskValue(name, text);
    }
}
