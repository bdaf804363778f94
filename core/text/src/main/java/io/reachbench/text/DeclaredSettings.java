package io.reachbench.text;

import io.reachbench.api.Setting;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;

/** Lists the properties that a class declares, so that none has to be named a second time. */
public final class DeclaredSettings {
    private DeclaredSettings() {}

    /** Its static {@link Setting} fields, in the order of the source. Call it after the last of them. */
    public static List<Setting<?>> in(Class<?> owner) {
        List<Setting<?>> settings = new ArrayList<>();
        for (Field field : owner.getDeclaredFields()) {
            if (field.getType() == Setting.class) {
                try {
                    field.setAccessible(true);
                    settings.add((Setting<?>) field.get(null));
                } catch (IllegalAccessException e) {
                    throw new LinkageError(field.toString(), e);
                }
            }
        }
        return List.copyOf(settings);
    }
}
