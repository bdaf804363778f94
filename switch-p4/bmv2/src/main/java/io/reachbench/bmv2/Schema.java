package io.reachbench.bmv2;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.reachbench.p4.runtime.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The tables in p4c's output. BMv2 takes only full names, and numbers of exactly the right width. */
public final class Schema {
    record Key(String matchKind, int bits) {}

    record Action(String name, List<Integer> parameterBits) {}

    record Table(String name, List<Key> keys, List<Action> actions) {
        Action action(String suffix) {
            return actions.get(Names.find("action", suffix, actions, Action::name));
        }
    }

    private final List<Table> tables = new ArrayList<>();

    Schema(String json) throws IOException {
        JsonNode root = new ObjectMapper().readTree(json);
        for (JsonNode pipeline : root.path("pipelines")) {
            for (JsonNode table : pipeline.path("tables")) {
                String name = table.path("name").asText();
                // p4c wraps plain statements in tables of its own, which would swamp the choices in a message.
                if (!name.startsWith("tbl_")) {
                    tables.add(new Table(
                            name,
                            map(table.path("key"), key -> key(root, key)),
                            map(table.path("action_ids"), id -> action(root, id))));
                }
            }
        }
    }

    /** Finds a table as the software switch does. */
    Table table(String suffix) {
        return tables.get(Names.find("table", suffix, tables, Table::name));
    }

    public boolean hasTable(String suffix) {
        return tables.stream().anyMatch(table -> ("." + table.name()).endsWith("." + suffix));
    }

    private static Key key(JsonNode root, JsonNode key) {
        JsonNode header =
                withValue(root.path("headers"), "name", key.path("target").path(0));
        JsonNode type = withValue(root.path("header_types"), "name", header.path("header_type"));
        // The one field that a type does not list is its validity bit.
        int bits = 1;
        for (JsonNode field : type.path("fields")) {
            if (field.path(0).equals(key.path("target").path(1))) {
                bits = field.path(1).asInt();
            }
        }
        return new Key(key.path("match_type").asText(), bits);
    }

    private static Action action(JsonNode root, JsonNode id) {
        JsonNode action = withValue(root.path("actions"), "id", id);
        List<Integer> bits =
                map(action.path("runtime_data"), data -> data.path("bitwidth").asInt());
        return new Action(action.path("name").asText(), bits);
    }

    private static JsonNode withValue(JsonNode array, String field, JsonNode value) {
        return array.valueStream()
                .filter(item -> item.path(field).equals(value))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    private static <T> List<T> map(JsonNode array, Function<JsonNode, T> read) {
        return array.valueStream().map(read).toList();
    }
}
