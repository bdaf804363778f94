package io.reachbench.runtime;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.CachePolicy;
import io.reachbench.api.Design;
import java.util.List;

/** Makes bindings out of other plug-ins. It is found with {@link java.util.ServiceLoader}, as a binding is. */
public interface BindingSource {
    /** Those that the installed plug-ins and these give. Throws {@link BadInputException} if one cannot be used. */
    List<Binding> bindings(List<Design> designs, List<CachePolicy> policies);
}
