package io.reachbench.bmv2;

import com.sun.jna.Platform;
import io.reachbench.api.BadInputException;
import java.util.ArrayList;
import java.util.List;

/** What a machine needs to run BMv2. */
public final class Prerequisites {
    private Prerequisites() {}

    /** Everything that this machine lacks, each as a clause for a message. */
    public static List<String> missing() {
        return missing(Tool.searchPath());
    }

    /** @throws BadInputException that names all that is missing, and says that {@code user} needs it */
    public static void require(String user) {
        List<String> missing = missing();
        if (!missing.isEmpty()) {
            throw new BadInputException(user + " cannot run here: " + String.join("; ", missing));
        }
    }

    static List<String> missing(String searchPath) {
        if (!Platform.isLinux()) {
            return List.of("it needs Linux, for network namespaces");
        }
        List<String> missing = new ArrayList<>();
        for (Tool tool : Tool.values()) {
            if (tool.find(searchPath).isEmpty()) {
                missing.add(tool.missingMessage());
            }
        }
        try {
            Namespace.create().close();
        } catch (BadInputException e) {
            missing.add(String.valueOf(e.getMessage()));
        } catch (LinkageError e) {
            missing.add("the JNA library, which makes the namespace, cannot be loaded: " + e.getMessage());
        }
        return missing;
    }
}
