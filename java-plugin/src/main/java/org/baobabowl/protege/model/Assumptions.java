package org.baobabowl.protege.model;

import static org.baobabowl.protege.model.Vocabulary.FACTORY;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import org.semanticweb.owlapi.model.AddOntologyAnnotation;
import org.semanticweb.owlapi.model.OWLAnnotation;
import org.semanticweb.owlapi.model.OWLAnnotationProperty;
import org.semanticweb.owlapi.model.OWLClass;
import org.semanticweb.owlapi.model.OWLLiteral;
import org.semanticweb.owlapi.model.OWLOntology;
import org.semanticweb.owlapi.model.OWLOntologyChange;
import org.semanticweb.owlapi.model.RemoveOntologyAnnotation;

/** The assumptions are ontology annotations. Those of every ontology in the imports closure count. */
public final class Assumptions {
    private Assumptions() {}

    public static List<OWLAnnotation> stated(OWLOntology active, OWLAnnotationProperty property) {
        return active.getImportsClosure().stream()
                .flatMap(ontology -> ontology.getAnnotations().stream())
                .filter(annotation -> annotation.getProperty().equals(property))
                .distinct()
                .sorted()
                .collect(Collectors.toList());
    }

    public static OWLAnnotation flag(OWLAnnotationProperty property) {
        return FACTORY.getOWLAnnotation(property, FACTORY.getOWLLiteral(true));
    }

    public static OWLAnnotation family(Collection<OWLClass> classes) {
        String iris = classes.stream().map(c -> c.getIRI().toString()).sorted().collect(Collectors.joining(" "));
        return FACTORY.getOWLAnnotation(Vocabulary.FAMILY, FACTORY.getOWLLiteral(iris));
    }

    public static List<OWLClass> members(OWLAnnotation family) {
        String iris = family.getValue() instanceof OWLLiteral ? ((OWLLiteral) family.getValue()).getLiteral() : "";
        return Arrays.stream(iris.strip().split("\\s+")).map(Fact::type).collect(Collectors.toList());
    }

    public static List<OWLOntologyChange> add(OWLOntology active, Collection<OWLAnnotation> annotations) {
        List<OWLOntologyChange> changes = new ArrayList<>();
        for (OWLAnnotation annotation : annotations) {
            if (!stated(active, annotation.getProperty()).contains(annotation)) {
                changes.add(new AddOntologyAnnotation(active, annotation));
                changes.add(Vocabulary.declaration(active, annotation.getProperty()));
            }
        }
        return changes;
    }

    public static List<OWLOntologyChange> remove(OWLOntology active, Collection<OWLAnnotation> annotations) {
        List<OWLOntologyChange> changes = new ArrayList<>();
        for (OWLOntology ontology : active.getImportsClosure()) {
            annotations.stream()
                    .filter(ontology.getAnnotations()::contains)
                    .forEach(annotation -> changes.add(new RemoveOntologyAnnotation(ontology, annotation)));
        }
        return changes;
    }
}
