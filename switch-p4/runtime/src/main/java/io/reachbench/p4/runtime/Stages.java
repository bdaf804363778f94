package io.reachbench.p4.runtime;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;

/** A program's code, bound to the state of one pipeline. The compiler generates the subclass. */
public abstract class Stages {
    // The outcomes of arrive.
    public static final int DEPARSED = 0;
    public static final int DROPPED = 1;
    public static final int AFTER_INGRESS = 2;
    public static final int AFTER_EGRESS = 3;

    /** A generated class. */
    public interface Code {
        Stages bind(PipelineState state);
    }

    /** Loads a subclass in this package, whose constructor takes the state. It is hidden, so it can be unloaded. */
    public static Code load(byte[] classFile) {
        try {
            Constructor<? extends Stages> constructor = MethodHandles.lookup()
                    .defineHiddenClass(classFile, true)
                    .lookupClass()
                    .asSubclass(Stages.class)
                    .getConstructor(PipelineState.class);
            return state -> construct(constructor, state);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot load the generated class", e);
        }
    }

    private static Stages construct(Constructor<? extends Stages> constructor, PipelineState state) {
        try {
            return constructor.newInstance(state);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot instantiate the generated class", e);
        }
    }

    /**
     * Takes a new packet through all the stages below, unless it asks for a copy, another pass or truncation. Then it
     * stops after that stage, and leaves the packet's words in memory. They must be zero when it is called.
     */
    abstract void arrive();

    abstract void parse();

    /** Includes the verification of checksums. */
    abstract void ingress();

    abstract void egress();

    /** Includes the update of checksums. */
    abstract void deparse();
}
