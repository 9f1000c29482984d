package org.baobabowl.protege.explanation;

import org.baobabowl.protege.Session;
import org.protege.editor.owl.ui.explanation.ExplanationResult;
import org.protege.editor.owl.ui.explanation.ExplanationService;
import org.semanticweb.owlapi.model.AxiomType;
import org.semanticweb.owlapi.model.OWLAxiom;

/** Baobab behind Protégé's "?" button. */
public final class Provider extends ExplanationService {
    @Override
    public boolean hasExplanation(OWLAxiom axiom) {
        return axiom.isLogicalAxiom() && !axiom.isOfType(AxiomType.SWRL_RULE);
    }

    @Override
    public ExplanationResult explain(OWLAxiom axiom) {
        return new WhyPanel(Session.of(getOWLEditorKit()), axiom.getAxiomWithoutAnnotations());
    }

    @Override
    public void initialise() {}

    @Override
    public void dispose() {}
}
