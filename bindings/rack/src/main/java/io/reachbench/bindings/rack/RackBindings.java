package io.reachbench.bindings.rack;

import io.reachbench.api.Binding;
import io.reachbench.api.CachePolicy;
import io.reachbench.api.Design;
import io.reachbench.protocol.rack.RackDesign;
import io.reachbench.runtime.BindingSource;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/** A binding for each design. */
public final class RackBindings implements BindingSource {
    @Override
    public List<Binding> bindings(List<Design> designs, List<CachePolicy> policies) {
        CachePolicies known = new CachePolicies(withInstalled(CachePolicy.class, policies));
        return withInstalled(Design.class, designs).stream()
                .<Binding>map(design -> RackBinding.of(RackDesign.of(design), known))
                .toList();
    }

    private static <T> List<T> withInstalled(Class<T> type, List<T> others) {
        return Stream.concat(ServiceLoader.load(type).stream().map(ServiceLoader.Provider::get), others.stream())
                .toList();
    }
}
