package org.baobabowl.protege.completions;

import com.google.gson.annotations.SerializedName;
import java.util.List;
import org.baobabowl.protege.model.Fact;
import org.baobabowl.protege.service.Answer;
import org.baobabowl.protege.service.Atom;
import org.protege.editor.owl.model.OWLModelManager;

/** The answer of `completions`. Atoms are named by their places in the list of atoms. */
final class Completions extends Answer {
    String count;
    List<Variable> atoms = List.of();
    List<Completion> completions = List.of();
    List<Integer> always = List.of();
    List<Integer> never = List.of();

    static final class Variable extends Atom {
        String name;

        /** Empty for an uncertain axiom. */
        String subject(OWLModelManager model) {
            return individual == null ? "" : model.getRendering(Fact.individual(individual));
        }

        String saying(OWLModelManager model) {
            return individual == null ? name : fact().saying(model);
        }
    }

    static final class Completion {
        @SerializedName("true")
        List<Integer> holding;

        /** That of its uncertain facts, or null if there are none. */
        Double probability;
    }
}
