import java.io.File;
import org.semanticweb.HermiT.Configuration;
import org.semanticweb.HermiT.Reasoner;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.model.AxiomType;
import org.semanticweb.owlapi.model.OWLClass;
import org.semanticweb.owlapi.model.OWLNamedIndividual;
import org.semanticweb.owlapi.model.OWLOntology;
import org.semanticweb.owlapi.model.OWLOntologyManager;
import org.semanticweb.owlapi.reasoner.InferenceType;

/** HermiT's unsatisfiable classes and types, a line each, for scale.py. The ontology must import nothing. */
public final class Realise {
    public static void main(String[] arguments) throws Exception {
        OWLOntologyManager manager = OWLManager.createOWLOntologyManager();
        OWLOntology ontology = manager.loadOntologyFromOntologyDocument(new File(arguments[0]));
        manager.removeAxioms(ontology, ontology.getAxioms(AxiomType.SWRL_RULE));
        Configuration configuration = new Configuration();
        configuration.ignoreUnsupportedDatatypes = true;
        Reasoner reasoner = new Reasoner(configuration, ontology);
        StringBuilder lines = new StringBuilder();
        for (OWLClass empty : reasoner.getUnsatisfiableClasses().getEntitiesMinusBottom()) {
            lines.append("unsatisfiable ").append(empty.getIRI()).append('\n');
        }
        reasoner.precomputeInferences(InferenceType.CLASS_ASSERTIONS);
        for (OWLNamedIndividual individual : ontology.getIndividualsInSignature()) {
            for (OWLClass type : reasoner.getTypes(individual, false).getFlattened()) {
                if (!type.isOWLThing()) {
                    lines.append(individual.getIRI()).append(' ').append(type.getIRI()).append('\n');
                }
            }
        }
        System.out.print(lines);
    }
}
